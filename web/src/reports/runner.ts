// Running one job at a time in a worker.

import { signal } from "@preact/signals";
import { engine } from "../engine";
import type { Loaded } from "../builder";
import { contentOptions, type Tables, type View } from "../work";
import type { Order, Outcome, Task } from "./jobs";

export class Runner {
  readonly outcome = signal<Outcome | undefined>(undefined);
  /** The tables that the outcome is of. */
  tables?: Tables;
  private worker?: Worker;

  /** Starts a task in place of any other. What is in `kept` shows until it is replaced. */
  start(task: Task, { tables }: Loaded, view: View, kept?: Partial<Outcome>): void {
    this.stop();
    this.tables = tables;
    this.outcome.value = { ...kept, isDone: false };
    const worker = (this.worker ??= this.newWorker());
    const order: Order = { task, content: contentOptions(tables), view };
    void engine().then(() => worker.postMessage(order));
  }

  stop(): void {
    const outcome = this.outcome.peek();
    if (!outcome || outcome.isDone) return;
    this.close();
    this.hear({ isDone: true, words: `Stopped. ${outcome.words ?? ""}` });
  }

  /** Ends the worker, whether it is busy or not. */
  close(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private hear(news: Partial<Outcome>): void {
    this.outcome.value = { isDone: false, ...this.outcome.peek(), ...news };
  }

  private newWorker(): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<Partial<Outcome>>) => {
      if (worker === this.worker) this.hear(data);
    });
    worker.addEventListener("error", () => {
      this.worker = undefined;
      this.hear({ isDone: true, failure: "the page's worker could not start; reload the page" });
    });
    void engine().then((engine) => worker.postMessage({ engine } satisfies Order));
    return worker;
  }
}
