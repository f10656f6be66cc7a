// A game as one HTML file, which plays from disk.

import { contentOptions, type View, type Work } from "../work";
import { pack } from "./packing";
import type { SavedGame } from "../player";
import { engineBytes, ownFile } from "../engine";

/** The page of the player, with the engine and a work's tables in it. */
export async function savedGame(work: Work, { seed }: View): Promise<string> {
  const [player, engine] = await Promise.all([ownFile("player.html"), engineBytes()]);
  const page = new DOMParser().parseFromString(await player.text(), "text/html");
  const game: SavedGame = { content: contentOptions(work.tables), seed };
  // Packed text has no character that means anything to HTML.
  const parts = { engine: await pack(engine), game: await pack(JSON.stringify(game)) };
  for (const [id, text] of Object.entries(parts)) page.getElementById(id)?.append(text);
  page.title = work.name;
  return `<!doctype html>\n${page.documentElement.outerHTML}`;
}
