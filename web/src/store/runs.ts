// Keeping runs in the browser, as the bytes of run files.

import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { RunStore } from "undercroft/slim";
import { newId } from "./id";

export interface StoredRun {
  id: string;
  /** The work, or the saved game, that it was played in. */
  owner: string;
  shareCode: string;
  bytes: Uint8Array<ArrayBuffer>;
  time: number;
  /** Whether the player has left it for another. */
  isLeft: boolean;
}

interface Schema extends DBSchema {
  runs: { key: string; value: StoredRun; indexes: { owner: string } };
}

/** How many runs that were left are kept, of each owner. */
const MOST_LEFT = 20;

export class Runs {
  private constructor(
    private readonly database: IDBPDatabase<Schema> | undefined,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Where the browser allows no storage, every write fails, and the viewer says so. */
  static async open(onFailure: (error: unknown) => void): Promise<Runs> {
    const upgrade = (database: IDBPDatabase<Schema>) => {
      database.createObjectStore("runs", { keyPath: "id" }).createIndex("owner", "owner");
    };
    try {
      return new Runs(await openDB<Schema>("undercroft", 1, { upgrade }), onFailure);
    } catch {
      return new Runs(undefined, onFailure);
    }
  }

  /** An owner's runs, the latest first. */
  async of(owner: string): Promise<StoredRun[]> {
    const runs = (await this.database?.getAllFromIndex("runs", "owner", owner)) ?? [];
    return runs.sort((one, other) => other.time - one.time);
  }

  /** The run to go on with, if there is one. The oldest of the others are forgotten. */
  async current(owner: string): Promise<StoredRun | undefined> {
    const runs = await this.of(owner);
    await this.delete(runs.filter((run) => run.isLeft).slice(MOST_LEFT));
    return runs[0]?.isLeft ? undefined : runs[0];
  }

  async delete(runs: StoredRun[]): Promise<void> {
    for (const { id } of runs) await this.database?.delete("runs", id);
  }

  /** Where one viewer keeps its runs, from the one that it resumes. */
  keeper(owner: string, resumed?: StoredRun): RunKeeper {
    return new RunKeeper(owner, resumed, (run, replaced) => this.write(run, replaced));
  }

  private write(run: StoredRun, replaced?: StoredRun): void {
    if (!this.database) throw new Error("this browser allows no storage");
    const transaction = this.database.transaction("runs", "readwrite");
    const requests = [
      replaced && transaction.store.delete(replaced.id),
      transaction.store.put(run),
    ];
    // A tab that is closing does not live to see the requests through.
    transaction.commit();
    Promise.all([...requests, transaction.done]).catch(this.onFailure);
  }
}

/**
 * Stores the runs of one viewer. A resumed run moves to a new id, so that two tabs which resume
 * the same run never write over each other.
 */
export class RunKeeper implements RunStore {
  readonly place = "this browser";
  private id = newId();

  constructor(
    private readonly owner: string,
    /** The run in play, as it was last stored. */
    public latest: StoredRun | undefined,
    private readonly store: (run: StoredRun, replaced?: StoredRun) => void,
  ) {}

  write(bytes: Uint8Array<ArrayBuffer>, shareCode: string): void {
    const { id, owner, latest } = this;
    this.latest = { id, owner, shareCode, bytes, time: Date.now(), isLeft: false };
    this.store(this.latest, latest?.id === id ? undefined : latest);
  }

  finish(): void {
    const { latest } = this;
    this.latest = undefined;
    this.id = newId();
    if (latest) this.store({ ...latest, isLeft: true });
  }
}

/** Calls `save` whenever the page may be about to end. */
export function beforeLeaving(save: () => void): void {
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) save();
  });
}
