// Problems in the editor: each is underlined, and has its mend on a line beneath it.

import { forEachDiagnostic, type Diagnostic } from "@codemirror/lint";
import type { Range, Text } from "@codemirror/state";
import { StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import type { Problem } from "undercroft/slim";

export interface Mistake extends Diagnostic {
  mend: string;
}

/** Where a problem is in the text of its file. */
export function rangeOf({ line, start, end }: Problem, text: Text): { from: number; to: number } {
  const { from, text: letters } = text.line(Math.min(line ?? 1, text.lines));
  // The engine counts characters, and the editor counts UTF-16 units.
  const offset = (count: number | null) =>
    Array.from(letters)
      .slice(0, count ?? 0)
      .join("").length;
  return { from: from + offset(start), to: from + offset(end) };
}

export function mistakesIn(problems: Problem[], text: Text): Mistake[] {
  return problems.map((problem) => {
    const { severity, message, mend } = problem;
    return { ...rangeOf(problem, text), severity, message, mend };
  });
}

class Mend extends WidgetType {
  constructor(private readonly mistake: Mistake) {
    super();
  }

  override eq(other: Mend): boolean {
    return other.mistake === this.mistake;
  }

  toDOM(): HTMLElement {
    const { severity, mend } = this.mistake;
    const className = `mend ${severity}`;
    return Object.assign(document.createElement("div"), { className, textContent: mend });
  }
}

export const mends = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(_, { state }) {
    const lines: Range<Decoration>[] = [];
    forEachDiagnostic(state, (mistake, from) => {
      const widget = new Mend(mistake as Mistake);
      lines.push(
        Decoration.widget({ widget, block: true, side: 1 }).range(state.doc.lineAt(from).to),
      );
    });
    return Decoration.set(lines, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
