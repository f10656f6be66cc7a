// The mods that there are to try.

import branch from "../examples/branch.toml";
import drawing from "../examples/drawing.toml";
import machine from "../examples/machine.toml";
import plot from "../examples/plot.toml";
import theme from "../examples/theme.toml";
import tile from "../examples/tile.toml";
import { FIRST_VIEW, type Draft, type View } from "./work";

function example(word: string, text: string, view: Partial<View>): Draft & { word: string } {
  return {
    word,
    name: `A ${word}`,
    origin: `example:${word}`,
    tables: { base: "dungeon", pack: [], mod: [{ path: `${word}.toml`, text }] },
    view: { ...FIRST_VIEW, ...view },
  };
}

export const FIRST_EXAMPLE = example("tile", tile, { seed: "42" });

export const EXAMPLES = [
  FIRST_EXAMPLE,
  example("machine", machine, { depth: "3", forced: { table: "machine", name: "damp_chapel" } }),
  example("plot", plot, { depth: "3", forced: { table: "plot", name: "round_the_back" } }),
  example("theme", theme, { depth: "4", forced: { table: "profile", name: "salt_mine" } }),
  example("drawing", drawing, { depth: "2" }),
  example("branch", branch, { depth: "undercellar:2" }),
];

export function isExample({ origin }: { origin: string | null }): boolean {
  return origin?.startsWith("example:") ?? false;
}
