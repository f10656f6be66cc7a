// A work: a pack, a mod over it, and the level of them that is looked at.

import { builtinPack, Dungeon, type Content, type ContentOptions } from "undercroft/slim";
import * as v from "valibot";

/** The tables of which a row can be forced onto every level. */
export const FORCED_TABLES = ["machine", "plot", "profile"] as const;

const TextFile = v.object({ path: v.string(), text: v.string() });

export const Tables = v.object({
  /** The built-in pack that the pack began as. */
  base: v.nullable(v.string()),
  /** The files of the pack that differ from those of its base. One with no text is deleted. */
  pack: v.array(v.object({ path: v.string(), text: v.nullable(v.string()) })),
  mod: v.array(TextFile),
});

export const View = v.object({
  seed: v.string(),
  depth: v.string(),
  /** The row that is forced onto every level. */
  forced: v.nullable(v.object({ table: v.picklist(FORCED_TABLES), name: v.string() })),
  mode: v.picklist(["inspect", "play"]),
});

export const Work = v.object({
  id: v.string(),
  name: v.string(),
  /** The example or the link that it was opened from, until it is edited. */
  origin: v.nullable(v.string()),
  tables: Tables,
  /** The time of the last edit. */
  edited: v.number(),
});

export type TextFile = v.InferOutput<typeof TextFile>;
export type Tables = v.InferOutput<typeof Tables>;
export type View = v.InferOutput<typeof View>;
export type Work = v.InferOutput<typeof Work>;

/** What a work is made from. */
export type Draft = Omit<Work, "id" | "edited"> & { view: View };

/** One of the two folders of a work. */
export type Folder = "mod" | "pack";

/** Which file of a work is meant. */
export interface FileName {
  folder: Folder;
  path: string;
}

export const FIRST_VIEW: View = { seed: "1", depth: "1", forced: null, mode: "inspect" };

/** A built-in pack, with an empty mod. */
export function blankTables(base: string): Tables {
  return { base, pack: [], mod: [{ path: "mod.toml", text: "" }] };
}

const filesOfBases = new Map<string, TextFile[]>();

/** The files of the built-in pack that some tables began as. */
export function baseFiles({ base }: Tables): TextFile[] {
  if (base === null) return [];
  const files =
    filesOfBases.get(base) ??
    Object.entries(builtinPack(base).files).map(([path, text]) => ({ path, text }));
  filesOfBases.set(base, files);
  return files;
}

export function filesIn(tables: Tables, folder: Folder): TextFile[] {
  if (folder === "mod") return tables.mod;
  const texts = new Map([...baseFiles(tables), ...tables.pack].map((it) => [it.path, it.text]));
  const files = [...texts].flatMap(([path, text]) => (text === null ? [] : [{ path, text }]));
  return files.sort((one, other) => one.path.localeCompare(other.path));
}

export function textOf(tables: Tables, { folder, path }: FileName): string | undefined {
  return filesIn(tables, folder).find((file) => file.path === path)?.text;
}

/** The same tables with other text in one file, or with null, without that file. */
export function withFile(tables: Tables, { folder, path }: FileName, text: string | null): Tables {
  const others = <T extends { path: string }>(files: T[]) => files.filter((it) => it.path !== path);
  if (folder === "mod") {
    const mod = [...others(tables.mod), ...(text === null ? [] : [{ path, text }])];
    return { ...tables, mod: mod.sort((one, other) => one.path.localeCompare(other.path)) };
  }
  const original = baseFiles(tables).find((file) => file.path === path)?.text ?? null;
  return {
    ...tables,
    pack: [...others(tables.pack), ...(text === original ? [] : [{ path, text }])],
  };
}

/** What the page calls a file. */
export function fullPath({ folder, path }: FileName): string {
  return `${folder}/${path}`;
}

/** The file at a full path, or at a problem's, which may start with the name of a built-in pack. */
export function fileNamed(fullPath: string): FileName {
  const [folder, ...path] = fullPath.split("/");
  return { folder: folder === "mod" ? "mod" : "pack", path: path.join("/") };
}

export function contentOptions(tables: Tables): ContentOptions {
  const source = (name: Folder) => ({
    name,
    files: Object.fromEntries(filesIn(tables, name).map(({ path, text }) => [path, text])),
  });
  const pack = tables.base !== null && tables.pack.length === 0 ? tables.base : source("pack");
  return { pack, mods: tables.mod.length > 0 ? [source("mod")] : [] };
}

export function dungeonOf(content: Content, { seed, forced }: View): Dungeon {
  return new Dungeon(content, seed, forced ? { [forced.table]: forced.name } : {});
}

/** Short enough to read out. */
export function randomSeed(): string {
  return String(1 + Math.floor(Math.random() * 999_999));
}
