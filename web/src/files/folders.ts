// Taking a mod or a pack out, as the command reads it.

import { strToU8, zipSync } from "fflate";
import { filesIn, type Folder, type Work } from "../work";
import { download, fileStem } from "./download";

/** A mod of one file is that file. Anything else is a zip of one folder. */
export function downloadFolder(work: Work, folder: Folder): void {
  const files = filesIn(work.tables, folder);
  const stem = fileStem(work.name);
  if (folder === "mod" && files.length <= 1) {
    download(`${stem}.toml`, files[0]?.text ?? "");
    return;
  }
  const name = `${stem}-${folder}`;
  const entries = files.map(({ path, text }) => [`${name}/${path}`, strToU8(text)] as const);
  download(`${name}.zip`, new Uint8Array(zipSync(Object.fromEntries(entries))));
}
