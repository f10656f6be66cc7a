// The whole page: the editor beside the level, or on a narrow screen, one of them at a time.

import { useEffect, useState } from "preact/hooks";
import type { Bench } from "../bench";
import { bringIn } from "../files/bring_in";
import { attempt, notice } from "../notice";
import { Find } from "../reports/Find";
import { Gallery } from "../reports/Gallery";
import { Plot } from "../reports/Plot";
import { Stats } from "../reports/Stats";
import type { View } from "../work";
import { EditorPane } from "./EditorPane";
import { FilesDialog } from "./FilesDialog";
import { Header } from "./Header";
import { useIsNarrow, useListener } from "./hooks";
import { Stage } from "./Stage";
import { Tabs } from "./Tabs";
import { ViewBar } from "./ViewBar";

const REPORTS = { plot: Plot, gallery: Gallery, stats: Stats, find: Find };
const TABS = ["inspect", "play", "plot", "gallery", "stats", "find"] as const;
type Tab = (typeof TABS)[number] | "edit";

export function App({ bench }: { bench: Bench }) {
  const workId = bench.shelf.work.value.id;
  const { mode } = bench.shelf.view.value;
  const isNarrow = useIsNarrow();
  /** What is shown in place of the viewer. */
  const [cover, setCover] = useState<Exclude<Tab, View["mode"]>>();
  const [areFilesOpen, setFilesOpen] = useState(false);
  const [focus, setFocus] = useState<{ on: "viewer" | "editor" }>();
  const tab = cover === "edit" && !isNarrow ? mode : (cover ?? mode);

  // An element takes the focus only once it is shown.
  useEffect(() => {
    if (focus?.on === "viewer") bench.presenter.focus();
    if (focus?.on === "editor") document.querySelector<HTMLElement>(".cm-content")?.focus();
  }, [bench, focus]);

  const showViewer = () => {
    setCover(undefined);
    setFocus({ on: "viewer" });
  };
  const choose = (tab: Tab, isByArrow: boolean) => {
    if (tab === "inspect" || tab === "play") {
      bench.setMode(tab);
      if (isByArrow) setCover(undefined);
      else showViewer();
    } else {
      setCover(tab);
    }
  };
  const inspect = (view: Partial<View>) => {
    bench.goTo({ ...view, mode: "inspect" });
    showViewer();
  };

  useListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (document.activeElement?.closest(".editor")) {
      showViewer();
    } else {
      if (isNarrow) setCover("edit");
      setFocus({ on: "editor" });
    }
  });
  useListener("dragover", (event) => event.preventDefault());
  useListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    attempt("That could not be brought in", () => bringIn(bench, files).then(showViewer));
  });

  return (
    <>
      <Header bench={bench} openFiles={() => setFilesOpen(true)} />
      <main data-tab={tab}>
        <section class="tables" aria-label="Tables" hidden={isNarrow && tab !== "edit"}>
          <EditorPane bench={bench} />
        </section>
        <div class="bar choices">
          <Tabs<Tab> names={isNarrow ? ["edit", ...TABS] : TABS} chosen={tab} choose={choose} />
          <ViewBar bench={bench} />
        </div>
        <section class="panel" role="tabpanel" aria-label={mode} hidden={tab !== mode}>
          <Stage bench={bench} />
        </section>
        {Object.entries(REPORTS).map(([name, Report]) => (
          <section
            key={workId + name}
            class="panel"
            role="tabpanel"
            aria-label={name}
            hidden={tab !== name}
          >
            <Report bench={bench} isShown={tab === name} inspect={inspect} />
          </section>
        ))}
      </main>
      {areFilesOpen && (
        <FilesDialog bench={bench} onClose={() => setFilesOpen(false)} showViewer={showViewer} />
      )}
      <div class="notices" role="status">
        {notice.value && (
          <p class={notice.value.isFailure ? "notice wrong" : "notice"}>
            {notice.value.text}
            <button onClick={() => (notice.value = null)}>Dismiss</button>
          </p>
        )}
      </div>
    </>
  );
}
