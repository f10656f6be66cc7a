// The search for seeds.

import type { Hit } from "undercroft/slim";
import { JobBar, useRunner } from "./JobBar";
import type { Task } from "./jobs";
import type { PanelProps } from "./panel";

function task(field: (name: string) => string): Task {
  return {
    kind: "find",
    terms: field("terms")
      .split(",")
      .filter((term) => term.trim() !== ""),
    seeds: field("seeds"),
    depths: field("depths"),
    limit: Number(field("limit")),
  };
}

function depthOf({ matches: [first] }: Hit): string {
  if (!first) return "1";
  return first.branch ? `${first.branch}:${first.depth}` : String(first.depth);
}

export function Find({ bench, inspect }: PanelProps) {
  const runner = useRunner();
  const { outcome } = runner;
  return (
    <>
      <JobBar bench={bench} runner={runner} verb="Search" task={task}>
        <label class="wide">
          Terms <input name="terms" placeholder="2 ring, staff +3 by 2" required />
        </label>
        <label>
          Seeds <input name="seeds" defaultValue="1+" size={6} required />
        </label>
        <label>
          Depths <input name="depths" defaultValue="1-5" size={6} required />
        </label>
        <label>
          Limit <input name="limit" type="number" defaultValue="10" min={1} max={500} required />
        </label>
      </JobBar>
      <ol class="hits">
        {outcome.value?.hits?.map((hit) => (
          <li key={hit.seed}>
            <button onClick={() => inspect({ seed: hit.seed, depth: depthOf(hit) })}>
              {hit.shareCode}
            </button>
            {hit.text}
          </li>
        ))}
      </ol>
      {!outcome.value && (
        <p class="empty">
          Find seeds that hold all of some terms, with commas between them. A term is{" "}
          <code>[COUNT] NAME [+ENCHANTMENT] [by DEPTH]</code>, with alternatives joined by{" "}
          <code>or</code>. NAME is an item, a category, a machine, a monster, a branch, a plot or a
          profile.
        </p>
      )}
    </>
  );
}
