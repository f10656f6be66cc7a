// The editor. It shows one file at a time, and remembers the cursor and the history of each.

import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Problem } from "undercroft/slim";
import { mends, mistakesIn, rangeOf } from "./marks";
import { setup } from "./setup";

/** Marks a change that the user did not type here. */
const fromOutside = Annotation.define<true>();

export class Editor {
  private readonly view: EditorView;
  private readonly states = new Map<string, EditorState>();
  private key?: string;

  constructor(
    parent: HTMLElement,
    private readonly onEdit: (text: string) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  /** Shows the file that `key` stands for. */
  show(key: string, label: string, text: string): void {
    const { view } = this;
    if (key !== this.key) {
      if (this.key !== undefined) this.states.set(this.key, view.state);
      this.key = key;
      view.setState(this.states.get(key) ?? this.newState(label, text));
    }
    if (!view.state.doc.eq(view.state.toText(text))) {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({ changes, annotations: fromOutside.of(true) });
    }
  }

  mark(problems: Problem[]): void {
    const { view } = this;
    view.dispatch(setDiagnostics(view.state, mistakesIn(problems, view.state.doc)));
  }

  select(problem: Problem): void {
    const { from, to } = rangeOf(problem, this.view.state.doc);
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.view.dispatch({ selection: { anchor: from, head: to }, effects });
    this.view.focus();
  }

  private newState(label: string, doc: string): EditorState {
    const listener = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((change) => change.annotation(fromOutside))) {
        this.onEdit(state.doc.toString());
      }
    });
    const name = EditorView.contentAttributes.of({ "aria-label": label });
    return EditorState.create({ doc, extensions: [setup, mends, listener, name] });
  }
}
