// CodeMirror, set up for TOML in the page's colours. Tab is left to move the focus.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colors = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.atom, color: "var(--accent)" },
  { tag: tags.propertyName, color: "#9cc8f0" },
  { tag: tags.string, color: "#a8d890" },
  { tag: tags.number, color: "#e8a0c8" },
]);

const theme = EditorView.theme(
  {
    "&": { height: "100%", fontSize: "clamp(13px, 0.8vw, 16px)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
    ".cm-gutters": { background: "var(--page)", color: "#77738a", border: "none" },
    ".cm-activeLine": { background: "#ffffff0a" },
    ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
    "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
      background: "#3c4878",
    },
    ".cm-panels, .cm-tooltip": { background: "var(--raised)", color: "var(--bright)" },
    ".cm-tooltip": { maxWidth: "26rem", border: "1px solid var(--frame)" },
    ".cm-lintRange": {
      backgroundImage: "none",
      textDecoration: "underline wavy var(--wrong) 1.5px",
      textDecorationSkipInk: "none",
    },
    ".cm-lintRange-warning": { textDecorationColor: "var(--accent)" },
  },
  { dark: true },
);

export const setup: Extension = [
  lineNumbers(),
  highlightSpecialChars(),
  highlightActiveLine(),
  drawSelection(),
  history(),
  bracketMatching(),
  search(),
  placeholder("# Write rows here, such as\n# patch.supply.common.count = 9"),
  StreamLanguage.define(toml),
  syntaxHighlighting(colors),
  theme,
  // Ctrl+Enter is the page's: it goes to the level.
  keymap.of([
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
];
