// The plot of the level in view: as a graph, on its map, and as a walkthrough.

import { useEffect, useRef } from "preact/hooks";
import { Graph } from "./Graph";
import { useRunner } from "./JobBar";
import type { PanelProps } from "./panel";

export function Plot({ bench, isShown }: PanelProps) {
  const runner = useRunner();
  const loaded = bench.builder.loaded.value;
  const view = bench.shelf.view.value;
  const { plot, walkthrough, failure, isDone } = runner.outcome.value ?? {};
  // A worker is slow to start, so one that is busy is waited for rather than ended.
  const asked = useRef<unknown[]>([]);
  useEffect(() => {
    const isAnswered = asked.current[0] === loaded && asked.current[1] === view;
    if (!isShown || !loaded || isDone === false || isAnswered) return;
    asked.current = [loaded, view];
    runner.start({ kind: "plot" }, loaded, view, { plot, walkthrough });
  });

  if (failure) return <p class="failure">{failure}</p>;
  if (!walkthrough) return <p class="empty">Drawing the plot…</p>;
  return (
    <article class="plot" tabIndex={0} aria-label="The plot">
      <h2>{plot?.name.replaceAll("_", " ") ?? "This level has no plot"}</h2>
      <p class="faint">{plot ? plot.about : "Try another seed, or force a plot."}</p>
      {plot && <Graph plot={plot} />}
      {plot && (
        <img
          src={`data:image/svg+xml,${encodeURIComponent(plot.picture)}`}
          alt="Its places and ways on the level"
        />
      )}
      <h2>Walkthrough</h2>
      <ol>
        {walkthrough.map((step, nth) => (
          <li key={nth}>{step.text}</li>
        ))}
      </ol>
    </article>
  );
}
