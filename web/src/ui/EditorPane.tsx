// The files of the work in hand, the editor, and what is wrong.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem } from "undercroft/slim";
import type { Bench } from "../bench";
import type { Editor } from "../editor/editor";
import { attempt } from "../notice";
import { fileNamed, fullPath, textOf, withFile, type FileName } from "../work";
import { FileBar, firstFile } from "./FileBar";
import { Problems } from "./Problems";

export function EditorPane({ bench: { shelf, builder } }: { bench: Bench }) {
  const work = shelf.work.value;
  const problems = builder.problems.value;
  const [chosen, setChosen] = useState<FileName>();
  const file =
    chosen && textOf(work.tables, chosen) !== undefined ? chosen : firstFile(work.tables);
  const path = fullPath(file);
  const text = textOf(work.tables, file) ?? "";

  const parent = useRef<HTMLDivElement>(null);
  const shownFile = useRef(file);
  const [editor, setEditor] = useState<Editor>();
  const [wanted, setWanted] = useState<Problem>();

  // The editor is most of the page's script, so the level does not wait for it.
  useEffect(() => {
    attempt("The editor could not be loaded", async () => {
      const { Editor } = await import("../editor/editor");
      const edit = (text: string) =>
        shelf.edit(withFile(shelf.work.peek().tables, shownFile.current, text));
      if (parent.current) setEditor(new Editor(parent.current, edit));
    });
  }, [shelf]);
  useLayoutEffect(() => setChosen(undefined), [work.id]);
  useLayoutEffect(() => {
    shownFile.current = file;
    editor?.show(`${work.id}/${path}`, path, text);
  }, [editor, work.id, path, text]);
  useLayoutEffect(() => {
    editor?.mark(
      problems.filter(({ file }) => file !== null && fullPath(fileNamed(file)) === path),
    );
  }, [editor, work.id, path, problems]);
  useLayoutEffect(() => {
    if (wanted) editor?.select(wanted);
  }, [editor, wanted]);

  const goTo = (problem: Problem) => {
    if (problem.file === null) return;
    setChosen(fileNamed(problem.file));
    setWanted({ ...problem });
  };
  return (
    <>
      <FileBar shelf={shelf} file={file} choose={setChosen} />
      <div class="editor" ref={parent} />
      <Problems
        problems={problems}
        isLoaded={builder.loaded.value !== undefined}
        isChecking={builder.isChecking.value}
        goTo={goTo}
      />
    </>
  );
}
