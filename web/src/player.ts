// The page of a saved game: the viewer and nothing else. The engine and the tables are in the file.

import { Content, Dungeon, init, Viewer, type ContentOptions } from "undercroft/slim";
import { downloadRun } from "./files/download";
import { unpack } from "./files/packing";
import "./player.css";
import { loadFont, Presenter } from "./screen/presenter";
import { StoredHost } from "./store/host";
import { beforeLeaving, Runs } from "./store/runs";
import { messageOf } from "./words";

export interface SavedGame {
  content: ContentOptions;
  /** The seed of the level behind the first screen. */
  seed: string;
}

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`this file has lost its "${id}"`);
  return found;
}

function say(text: string): void {
  element("said").textContent = text;
}

/** Shows the first screen, and whatever is chosen from it. */
function run(dungeon: Dungeon, host: StoredHost): void {
  let viewer = Viewer.firstScreen(dungeon, host);
  const show = () => {
    presenter.show(viewer, "play");
    presenter.focus();
  };
  const backToMenu = () => {
    viewer.save();
    viewer.free();
    viewer = Viewer.firstScreen(dungeon, host);
    show();
  };
  // A page has nothing to quit to.
  const presenter = new Presenter(() => {
    if (viewer.hasQuit) backToMenu();
  });
  element("game-area").append(presenter.element);
  element("menu").addEventListener("click", backToMenu);
  element("download").addEventListener("click", () => {
    viewer.save();
    const [latest] = host.stored();
    if (latest) downloadRun(latest);
    say(latest ? "" : "There is no run until you have taken a turn.");
    presenter.focus();
  });
  beforeLeaving(() => viewer.save());
  show();
}

async function main(): Promise<void> {
  const [engine, tables, runs] = await Promise.all([
    unpack(element("engine").textContent),
    unpack(element("game").textContent),
    Runs.open((error) => say(`This run is not being saved: ${messageOf(error)}`)),
    loadFont(),
  ]);
  await init(await engine.arrayBuffer());
  const game = JSON.parse(await tables.text()) as SavedGame;
  const content = new Content(game.content);
  // The runs of one game are those of its tables, whichever copy of the file they were played in.
  const host = await StoredHost.open(runs, new Dungeon(content, 0).shareCode);
  element("title").textContent = document.title;
  say("");
  run(new Dungeon(content, game.seed), host);
}

main().catch((error: unknown) => say(`The game could not start: ${messageOf(error)}`));
