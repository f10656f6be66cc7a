// Does the long jobs, off the main thread. The page stops one by ending the worker.

import { Content, init, type Dungeon, type Progress } from "undercroft/slim";
import { messageOf } from "../words";
import { dungeonOf } from "../work";
import type { Job, Order, Outcome } from "./jobs";

/** The page is told of progress no more often than this. */
const EVERY_MS = 80;

let started: Promise<unknown> | undefined;
let lastTold = 0;

function send(news: Partial<Outcome>): void {
  postMessage(news);
  lastTold = performance.now();
}

function isDue(): boolean {
  return performance.now() - lastTold > EVERY_MS;
}

function counting(noun: string): Progress {
  return (done, total) => {
    if (isDue()) send({ share: done / total, words: `${done} of ${total} ${noun}` });
  };
}

function carryOut({ task, view }: Job, content: Content, dungeon: () => Dungeon): Partial<Outcome> {
  switch (task.kind) {
    case "plot": {
      const level = dungeon().level(dungeon().nearest(view.depth));
      return { plot: level.plotGraph(), walkthrough: level.walkthrough() };
    }
    case "gallery": {
      const { page, leftOut } = content.gallery(counting("rows"));
      return { page, notes: leftOut };
    }
    case "stats": {
      const { seeds, depths, bot } = task;
      return { page: dungeon().stats({ seeds, depths, bot }, counting("runs")) };
    }
    case "find": {
      const { terms, seeds, depths, limit } = task;
      let shown = 0;
      const found = dungeon().find(terms, { seeds, depths, limit }, (sofar) => {
        const { hits, summary, notes, searched, total } = sofar;
        if (hits.length === shown && !isDue()) return;
        shown = hits.length;
        send({ hits, notes, words: summary, share: total === null ? undefined : searched / total });
      });
      return { hits: found.hits, notes: found.notes, words: found.summary };
    }
  }
}

async function obey(order: Order): Promise<void> {
  if ("engine" in order) {
    started = init(order.engine);
    return;
  }
  await started;
  const content = new Content(order.content);
  let dungeon: Dungeon | undefined;
  const outcome = carryOut(order, content, () => (dungeon ??= dungeonOf(content, order.view)));
  send({ words: "", ...outcome, isDone: true });
}

addEventListener("message", ({ data }: MessageEvent<Order>) => {
  obey(data).catch((error: unknown) => {
    send({ failure: messageOf(error), isDone: true });
  });
});
