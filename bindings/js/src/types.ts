// The plain values that go in and out.

import type { UndercroftLevel } from "./wasm/document.js";

/** A cell, as `[x, y]` from the top left. */
export type Position = [x: number, y: number];

/** A master seed from 0 to 2^64 - 1, or a share code such as `"42@9f3a1c"`. */
export type Seed = number | bigint | string;

/** A depth of the trunk, or one of a branch, as `"warren:2"`. */
export type Address = number | string;

/** A mod in one file. Its name stands for it in messages. */
export interface TextFile {
  name: string;
  text: string;
}

/** A pack or a mod: the text of each file, by its path. Messages call a file `NAME/PATH`. */
export interface Folder {
  name: string;
  files: Record<string, string>;
}

export interface ContentOptions {
  /** A built-in pack by its name, or your own. The default is `"dungeon"`. */
  pack?: string | TextFile | Folder;
  /** They are laid over the pack in order. */
  mods?: (TextFile | Folder)[];
}

/** The command's options of the same names. */
export interface DungeonOptions {
  /** The size of every map, such as `"250x92"`. */
  size?: string;
  layout?: string;
  machine?: string;
  plot?: string;
  profile?: string;
}

export interface JsonOptions {
  /** Whether it has the rows as they were written, which are half of its bytes. The default is true. */
  definitions?: boolean;
  /** Whether it has `rows`: those that a game reads, with every field, at the level's depth. */
  resolved?: boolean;
}

/** One mistake in the tables. */
export interface Problem {
  severity: "error" | "warning";
  message: string;
  /** What to do about it. */
  mend: string;
  file: string | null;
  /** Its line in that file, from 1. */
  line: number | null;
  /** The text of that line. */
  excerpt: string | null;
  /** The first code point of the excerpt that is at fault, from 0. */
  start: number | null;
  /** The code point after the last. */
  end: number | null;
}

/** A level's JSON, parsed. */
export type LevelData = UndercroftLevel;

/** One line of a walkthrough. */
export type Step = LevelData["walkthrough"][number];

/** Cells to draw. Cell `[x, y]` is the `y * width + x`th. */
export interface Picture {
  width: number;
  height: number;
  /** The code point of each cell's glyph. */
  glyphs: Uint32Array;
  /** The red, green and blue of each glyph. */
  colors: Uint8Array;
  /** The red, green and blue behind each glyph. */
  backs: Uint8Array;
}

export interface PlotGraph {
  name: string;
  about: string;
  places: { name: string; color: string; gives: string[] }[];
  ways: { from: string; to: string; terms: string; is_directed: boolean; is_unseen: boolean }[];
  /** The level with the plot drawn over it, as an SVG file. */
  picture: string;
}

/** One thing that the player does. An item is named by its slot in the player's pack. */
export type Command =
  | "search"
  | "rest"
  | "take"
  | { step: Position }
  | { buy: Position }
  | { drop: number }
  | { apply: number }
  | { apply_to: [slot: number, other: number] }
  | { equip: number }
  | { throw: [slot: number, at: Position] }
  | { zap: [slot: number, at: Position] };

/** An item, as the player knows it. */
export interface Thing {
  name: string;
  /** The name of its row, once the player has learnt it. */
  kind: string | null;
  category: string;
  quantity: number;
}

export interface Creature {
  id: number;
  kind: string;
  name: string;
  at: Position;
  health: number;
  full_health: number;
  side: string;
  mood: string;
}

/** All that the player knows, but for the map. */
export interface GameState {
  x: number;
  y: number;
  address: string;
  /** How hard the level is. On the trunk, that is its depth. */
  depth: number;
  turn: number;
  score: number;
  health: number;
  full_health: number;
  strength: number;
  /** The turns that the player can go without food. */
  nutrition: number;
  ending: "died" | "won" | "left" | null;
  states: string[];
  pack: (Thing & { slot: number; worn: boolean })[];
  /** What the player knows to lie about. */
  things: (Thing & { at: Position })[];
  /** Those in sight. */
  creatures: Creature[];
  /** What the player was told in the last step. */
  messages: string[];
}

/** What the player knows of some cells. A number is a place in `names(table)`, or -1 for none. */
export interface GameView {
  width: number;
  height: number;
  /** The uppermost `tile`, as it seems or is remembered. */
  tiles: Int32Array;
  /** The `category` of any item. */
  items: Int32Array;
  /** The kind of any `monster`. */
  creatures: Int32Array;
  /** 1 for a cell that is in sight, or else 0. */
  visible: Int32Array;
}

/** One thing that a level's wires do. Its other fields depend on its kind. */
export interface Happening {
  turn: number;
  kind: string;
  at?: Position;
  /** Of a changed cell: whether someone on foot can now stand there. */
  walkable?: boolean;
  /** Of a changed cell: whether sight now passes. */
  transparent?: boolean;
  [field: string]: unknown;
}

export type Progress = (done: number, total: number) => void;

export interface Gallery {
  /** One page of HTML, which needs no other file. */
  page: string;
  /** A sentence for each row that could not be placed. */
  leftOut: string[];
}

export interface StatsOptions {
  /** A range. The default is `"1-100"`. */
  seeds?: string;
  /** A range, such as `"1-5"`, `"warren:1-3"` or `"all"`. The default is the whole trunk. */
  depths?: string;
  /** Whether the bot also plays them. */
  bot?: boolean;
}

export interface FindOptions {
  /** A range. The default is `"1+"`. */
  seeds?: string;
  /** A range. The default is the whole trunk. */
  depths?: string;
  /** How many seeds to find. The default is 10. */
  limit?: number;
}

/** A seed that meets every term. */
export interface Hit {
  seed: string;
  shareCode: string;
  /** What met the terms, in words. */
  text: string;
  matches: {
    term: string;
    table: string;
    kind: string;
    name: string;
    enchantment: number;
    rune?: string;
    depth: number;
    branch?: string;
  }[];
}

/** How far a search has come. */
export interface Found {
  hits: Hit[];
  searched: number;
  /** How many seeds there are to search, if the range has an end. */
  total: number | null;
  summary: string;
  /** The terms that can never be met, and the first few seeds that could not be searched. */
  notes: string[];
}

/** Where a viewer keeps its runs. If a method throws, the player is told. None may call the viewer. */
export interface RunStore {
  /** Is given the whole of the current run every few commands, as the bytes of a run file. */
  write(bytes: Uint8Array<ArrayBuffer>, shareCode: string): void;
  /** The current run is left. The next `write` is of another. */
  finish(): void;
  /** Where runs are kept, for the player to read after "Saved in". */
  place?: string;
}

export interface RunOptions {
  /** Without one, nothing is kept. */
  store?: RunStore;
  /** Turns off the designer's keys and `reload`. */
  strict?: boolean;
}

export interface RunSummary {
  /** The title of its pack. */
  title: string;
  /** Its share code. */
  code: string;
  ending: "won" | "left" | { died: string } | null;
  score: number;
  turns: number;
  deepest: number;
  /** Whether a designer's powers were used. */
  is_marked: boolean;
}

/** The runs of a first screen. None of these methods may call the viewer. */
export interface Host {
  /** The runs that are kept, the last played first. */
  runs(): { name: string; date: string; summary: RunSummary }[];
  /** The bytes of the run of a name. */
  read(name: string): Uint8Array;
  /** A store for a new run, or for the run of a name that is resumed. */
  store(resumed?: string): RunStore;
}
