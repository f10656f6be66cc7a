// Reading the files that the user brings in: TOML, a folder or a zip of it, a run or a level.

import { unzipSync } from "fflate";
import { decodeTables } from "undercroft/slim";
import type { TextFile } from "../work";

/** The most TOML that one work may be given. */
export const MOST_BYTES = 4 << 20;
const LARGEST_FILE = 64 << 20;

export type Upload =
  | { kind: "pack" | "mod"; name: string; files: TextFile[] }
  | { kind: "run"; name: string; bytes: Uint8Array<ArrayBuffer> }
  | { kind: "level"; name: string; text: string };

type Entry = [path: string, bytes: Uint8Array];

export async function readUpload(files: File[]): Promise<Upload> {
  const [first] = files;
  if (!first) throw new Error("there is no file");
  const isInFolder = first.webkitRelativePath !== "";
  const name = first.webkitRelativePath.split("/")[0] || first.name.replace(/\.[^.]*$/, "");
  if (files.length === 1 && !isInFolder) {
    if (/\.run$/i.test(first.name)) return { kind: "run", name, bytes: await bytesOf(first) };
    if (/\.zip$/i.test(first.name)) return tablesOf(name, unzip(await bytesOf(first)));
    if (/\.json$/i.test(first.name)) {
      return { kind: "level", name, text: await new Blob([await bytesOf(first)]).text() };
    }
  }
  const pathOf = (file: File) => file.webkitRelativePath || file.name;
  const tables = files.filter((file) => isTables(pathOf(file)));
  requireRoom(tables.reduce((sum, file) => sum + file.size, 0));
  const entry = async (file: File): Promise<Entry> => [pathOf(file), await bytesOf(file)];
  return tablesOf(name, await Promise.all(tables.map(entry)));
}

async function bytesOf(file: File): Promise<Uint8Array<ArrayBuffer>> {
  if (file.size > LARGEST_FILE) throw new Error(`it is over ${LARGEST_FILE >> 20} MB`);
  return new Uint8Array(await file.arrayBuffer());
}

function requireRoom(bytes: number): void {
  if (bytes > MOST_BYTES) {
    throw new Error(`it holds over ${MOST_BYTES >> 20} MB of TOML; the command reads more`);
  }
}

/** As for the command, names that begin with a dot are passed over. */
export function isTables(path: string): boolean {
  return /\.toml$/i.test(path) && !/(^|[/\\])\./.test(path);
}

function unzip(bytes: Uint8Array): Entry[] {
  let total = 0;
  const filter = (file: { name: string; originalSize: number }) => {
    if (isTables(file.name)) requireRoom((total += file.originalSize));
    return isTables(file.name);
  };
  const entries = Object.entries(unzipSync(bytes, { filter }));
  return entries.map(([path, bytes]) => [path.replaceAll("\\", "/"), bytes]);
}

function tablesOf(name: string, entries: Entry[]): Upload {
  if (entries.length === 0) {
    throw new Error("it holds no `.toml` file; bring in TOML, a zip of it, a `.run` or a `.json`");
  }
  const files = withoutSharedFolders(entries).map(([path, bytes]) => ({
    path,
    text: decodeTables(path, bytes),
  }));
  const isPack = files.some(({ path }) => path.toLowerCase() === "pack.toml");
  return { kind: isPack ? "pack" : "mod", name, files };
}

function withoutSharedFolders(entries: Entry[]): Entry[] {
  const folder = entries[0]?.[0].match(/^[^/]*\//)?.[0];
  if (folder === undefined || !entries.every(([path]) => path.startsWith(folder))) return entries;
  return withoutSharedFolders(entries.map(([path, bytes]) => [path.slice(folder.length), bytes]));
}
