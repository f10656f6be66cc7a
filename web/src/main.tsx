// Opens the workbench.

import { render } from "preact";
import { init } from "undercroft/slim";
import { Bench } from "./bench";
import { engine } from "./engine";
import { readLink } from "./files/link";
import "./main.css";
import { complain } from "./notice";
import { loadFont } from "./screen/presenter";
import { Shelf } from "./shelf";
import { beforeLeaving, Runs } from "./store/runs";
import { App } from "./ui/App";
import { messageOf } from "./words";
import type { Draft } from "./work";

/** What the address links to. The link is then taken off it, so that a reload keeps any edits. */
async function takeLink(): Promise<Draft | undefined> {
  const fragment = location.hash.slice(1);
  if (fragment === "") return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    return await readLink(fragment);
  } catch (error) {
    complain("The link could not be opened", error);
    return undefined;
  }
}

async function main(): Promise<void> {
  const [runs] = await Promise.all([
    Runs.open((error) => complain("The run is NOT being kept, so take it out under Files", error)),
    engine().then(init),
    loadFont(),
  ]);
  const shelf = new Shelf(await takeLink());
  const bench = new Bench(shelf, runs);
  await bench.start();
  document.body.replaceChildren();
  render(<App bench={bench} />, document.body);

  beforeLeaving(() => bench.saveRun());
  addEventListener("hashchange", () => {
    void takeLink().then((draft) => draft && shelf.openDraft(draft));
  });
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) {
      complain("The engine has stopped. Your edits are kept, so reload the page", error);
    }
  });
}

main().catch((error: unknown) => {
  const textContent = `The workbench could not open: ${messageOf(error)}`;
  document.body.replaceChildren(
    Object.assign(document.createElement("p"), { id: "opening", textContent }),
  );
});
