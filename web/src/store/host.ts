// The runs of a saved game, as its first screen asks for them.

import { summarizeRun, type Host, type RunSummary } from "undercroft/slim";
import type { RunKeeper, Runs, StoredRun } from "./runs";

const SUMMARY = "undercroft/summary/";

export class StoredHost implements Host {
  private keeper?: RunKeeper;
  /** The run that the keeper was given, which it stores again under another id. */
  private resumed?: StoredRun;

  private constructor(
    private readonly all: Runs,
    private readonly owner: string,
    private known: StoredRun[],
  ) {}

  static async open(runs: Runs, owner: string): Promise<StoredHost> {
    return new StoredHost(runs, owner, await runs.of(owner));
  }

  /** Every run, the latest first. */
  stored(): StoredRun[] {
    const latest = this.keeper?.latest;
    const others = this.known.filter((run) => run !== this.resumed);
    return latest ? [latest, ...others] : this.known;
  }

  runs(): ReturnType<Host["runs"]> {
    return this.stored().flatMap((run) => {
      const summary = summaryOf(run);
      const date = new Date(run.time).toISOString().slice(0, "2027-01-04".length);
      return summary ? [{ name: run.id, date, summary }] : [];
    });
  }

  read(name: string): Uint8Array {
    const run = this.stored().find(({ id }) => id === name);
    if (!run) throw new Error("that run is gone");
    return run.bytes;
  }

  store(resumed?: string): RunKeeper {
    this.known = this.stored();
    this.resumed = this.known.find(({ id }) => id === resumed);
    return (this.keeper = this.all.keeper(this.owner, this.resumed));
  }
}

/** A run takes as long to read as its tables do to load, so what it comes to is kept. */
function summaryOf({ id, time, bytes }: StoredRun): RunSummary | undefined {
  const kept = orNothing(
    () => JSON.parse(localStorage.getItem(SUMMARY + id) ?? "") as [number, RunSummary],
  );
  if (kept?.[0] === time) return kept[1];
  const summary = orNothing(() => summarizeRun(bytes));
  if (summary) orNothing(() => localStorage.setItem(SUMMARY + id, JSON.stringify([time, summary])));
  return summary;
}

function orNothing<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}
