// Turning the work in hand into content and a dungeon, soon after each edit.

import { batch, signal } from "@preact/signals";
import { Content, UndercroftError, type Dungeon, type Problem } from "undercroft/slim";
import { messageOf } from "./words";
import { contentOptions, dungeonOf, type Tables, type View } from "./work";

/** How long typing must pause before a load. */
const PAUSE_MS = 10;
/** Tables that take longer than this to load wait as long, so that typing is never held up. */
const SLOW_MS = 100;
const LONGEST_PAUSE_MS = 800;
/** A line is wrong until it is finished, so problems are not shown at once. */
const PROBLEMS_AFTER_MS = 350;

/** Tables that load, and what they load as. */
export interface Loaded {
  tables: Tables;
  content: Content;
}

export class Builder {
  /** The last tables of this work that loaded. */
  readonly loaded = signal<Loaded | undefined>(undefined);
  /** What is wrong with the tables as they now stand. */
  readonly problems = signal<Problem[]>([]);
  /** Why the view cannot be had of the tables that loaded, such as a forced row that is gone. */
  readonly obstacle = signal<string | undefined>(undefined);
  /** Whether `problems` is behind the tables. */
  readonly isChecking = signal(true);
  private timer?: number;
  private lastTook = 0;

  /** Loads another work. */
  start(tables: Tables): void {
    batch(() => {
      this.loaded.value?.content.free();
      this.loaded.value = undefined;
      this.problems.value = [];
      this.obstacle.value = undefined;
      this.load(tables);
    });
  }

  /** Loads after a pause, and then calls `whenLoaded` if there was no mistake. */
  loadSoon(tables: Tables, whenLoaded: () => void): void {
    clearTimeout(this.timer);
    const pause = this.lastTook > SLOW_MS ? Math.min(this.lastTook, LONGEST_PAUSE_MS) : PAUSE_MS;
    this.timer = setTimeout(() => {
      const began = performance.now();
      if (this.load(tables)) whenLoaded();
      this.lastTook = performance.now() - began;
    }, pause);
  }

  /** The dungeon of a view, which the caller frees. */
  dungeon(view: View): Dungeon | undefined {
    const content = this.loaded.peek()?.content;
    return content && this.orObstacle(() => dungeonOf(content, view));
  }

  /** What `make` gives, unless the engine refuses. */
  orObstacle<T>(make: () => T): T | undefined {
    try {
      const made = make();
      this.obstacle.value = undefined;
      return made;
    } catch (error) {
      this.obstacle.value = messageOf(error);
      return undefined;
    }
  }

  private load(tables: Tables): boolean {
    try {
      const content = new Content(contentOptions(tables));
      const old = this.loaded.peek();
      batch(() => {
        this.loaded.value = { tables, content };
        this.problems.value = [];
      });
      old?.content.free();
      this.showSoon(() => content.review());
      return true;
    } catch (error) {
      this.showSoon(() => problemsOf(error));
      return false;
    }
  }

  private showSoon(problems: () => Problem[]): void {
    clearTimeout(this.timer);
    this.isChecking.value = true;
    this.timer = setTimeout(() => {
      this.problems.value = problems();
      this.isChecking.value = false;
    }, PROBLEMS_AFTER_MS);
  }
}

function problemsOf(error: unknown): Problem[] {
  if (error instanceof UndercroftError && error.problems.length > 0) return error.problems;
  const mend = "take back the last edit, and reload the page";
  const place = { file: null, line: null, excerpt: null, start: null, end: null };
  return [{ severity: "error", message: messageOf(error), mend, ...place }];
}
