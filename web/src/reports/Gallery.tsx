// Every plot and machine. Each card leads to its level.

import { useEffect } from "preact/hooks";
import { JobBar, useRunner } from "./JobBar";
import { Page } from "./Page";
import type { PanelProps } from "./panel";

export function Gallery({ bench, isShown, inspect }: PanelProps) {
  const runner = useRunner();
  const loaded = bench.builder.loaded.value;
  const page = runner.outcome.value?.page;
  useEffect(() => {
    if (isShown && loaded && !runner.outcome.peek()) {
      runner.start({ kind: "gallery" }, loaded, bench.shelf.view.peek());
    }
  }, [bench, runner, isShown, loaded]);

  const linkCards = (page: Document) => {
    for (const card of page.querySelectorAll("figure")) {
      const { table, row: name, seed, depth } = card.dataset;
      if ((table !== "machine" && table !== "plot") || !name || !seed || !depth) continue;
      const open = () => inspect({ seed, depth, forced: { table, name } });
      Object.assign(card, { tabIndex: 0, role: "link", title: "Inspect this level" });
      card.style.cursor = "pointer";
      card.addEventListener("click", open);
      card.addEventListener("keydown", ({ key }) => {
        if (key === "Enter") open();
      });
    }
  };
  return (
    <>
      <JobBar bench={bench} runner={runner} verb="Build again" task={() => ({ kind: "gallery" })} />
      {page && <Page title="The gallery" html={page} onLoad={linkCards} />}
    </>
  );
}
