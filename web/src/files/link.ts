// A work as a link. All of it is after the `#`, which no server is sent.

import { builtinPacks } from "undercroft/slim";
import * as v from "valibot";
import {
  blankTables,
  FIRST_VIEW,
  FORCED_TABLES,
  Tables,
  type Draft,
  type View,
  type Work,
} from "../work";
import { pack, unpack } from "./packing";
import { isTables, MOST_BYTES } from "./upload";

const LONGEST_NAME = 60;

export async function linkTo({ name, tables }: Work, view: View): Promise<string> {
  const fields = new URLSearchParams({ seed: view.seed, depth: view.depth, mode: view.mode, name });
  if (view.forced) fields.set(view.forced.table, view.forced.name);
  fields.set("tables", await pack(JSON.stringify(tables)));
  return new URL(`#${fields.toString()}`, location.href).href;
}

/** What the part of a link after its `#` holds. Any field may be left out, as in `#seed=42`. */
export async function readLink(fragment: string): Promise<Draft> {
  const fields = new URLSearchParams(fragment);
  const table = FORCED_TABLES.find((table) => fields.has(table));
  const view: View = {
    seed: fields.get("seed") ?? FIRST_VIEW.seed,
    depth: fields.get("depth") ?? FIRST_VIEW.depth,
    forced: table ? { table, name: fields.get(table) ?? "" } : null,
    mode: fields.get("mode") === "play" ? "play" : "inspect",
  };
  const packed = fields.get("tables");
  const tables =
    packed === null ? blankTables(fields.get("pack") ?? "dungeon") : await readTables(packed);
  if (tables.base !== null && !builtinPacks().includes(tables.base)) {
    throw new Error(`it needs a pack other than ${builtinPacks().join(" and ")}`);
  }
  // Such a path would lead out of its folder, once the tables were taken out as a zip.
  if ([...tables.pack, ...tables.mod].some(({ path }) => !isTables(path))) {
    throw new Error("it names a file that is no part of a pack or a mod");
  }
  const name = fields.get("name")?.trim() || `Seed ${view.seed}`;
  return { name: name.slice(0, LONGEST_NAME), origin: `link:${fragment}`, tables, view };
}

async function readTables(packed: string): Promise<Tables> {
  try {
    return v.parse(Tables, JSON.parse(await (await unpack(packed, MOST_BYTES)).text()));
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    throw new Error("it is cut short or damaged; ask for it again", { cause });
  }
}
