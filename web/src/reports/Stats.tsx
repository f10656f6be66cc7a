// Figures over many dungeons.

import { JobBar, useRunner } from "./JobBar";
import type { Task } from "./jobs";
import { Page } from "./Page";
import type { PanelProps } from "./panel";

function task(field: (name: string) => string): Task {
  return {
    kind: "stats",
    seeds: field("seeds"),
    depths: field("depths"),
    bot: field("bot") !== "",
  };
}

export function Stats({ bench }: PanelProps) {
  const runner = useRunner();
  const { outcome } = runner;
  return (
    <>
      <JobBar bench={bench} runner={runner} verb="Count" task={task}>
        <label>
          Seeds <input name="seeds" defaultValue="1-50" size={8} required />
        </label>
        <label>
          Depths <input name="depths" defaultValue="all" size={8} required />
        </label>
        <label>
          <input name="bot" type="checkbox" /> The bot plays them
        </label>
      </JobBar>
      {outcome.value?.page && <Page title="The figures" html={outcome.value.page} />}
      {!outcome.value && (
        <p class="empty">
          Count what many dungeons hold: how often each row appears, how long the way down is, and
          what was left out and why. Each figure is shown without your mod and with it.
        </p>
      )}
    </>
  );
}
