// What becomes of files that are brought in. Tables become a new work; a run or a level is played.

import { Level } from "undercroft/slim";
import type { Bench } from "../bench";
import { tell } from "../notice";
import { FIRST_VIEW, type Tables } from "../work";
import { readUpload } from "./upload";

export async function bringIn(bench: Bench, files: File[]): Promise<void> {
  const upload = await readUpload(files);
  if (upload.kind === "run") {
    bench.resume(upload.bytes);
  } else if (upload.kind === "level") {
    const level = Level.fromJson(upload.text, upload.name);
    bench.playLevel(level);
    level.free();
  } else {
    const { shelf } = bench;
    const tables: Tables =
      upload.kind === "pack"
        ? { base: null, pack: upload.files, mod: [] }
        : { ...shelf.work.value.tables, mod: upload.files };
    const view = { ...FIRST_VIEW, seed: shelf.view.value.seed };
    shelf.openDraft({ name: upload.name, origin: null, tables, view });
    tell(`The ${upload.kind} is opened as a new work. Your others are in the list at the top.`);
  }
}
