// Choosing, adding and removing the files of a work.

import { complain } from "../notice";
import type { Shelf } from "../shelf";
import {
  baseFiles,
  fileNamed,
  filesIn,
  fullPath,
  textOf,
  withFile,
  type FileName,
  type Folder,
  type Tables,
} from "../work";

/** A path of visible names, which any system can hold. */
const PATH = /^([\p{L}\p{N}_][\p{L}\p{N}_. -]*\/)*[\p{L}\p{N}_][\p{L}\p{N}_. -]*$/u;

export function firstFile(tables: Tables): FileName {
  const [ofMod] = tables.mod;
  return ofMod ? { folder: "mod", path: ofMod.path } : { folder: "pack", path: "pack.toml" };
}

interface Props {
  shelf: Shelf;
  file: FileName;
  choose: (file: FileName) => void;
}

export function FileBar({ shelf, file, choose }: Props) {
  const { tables } = shelf.work.value;
  const isChanged = (path: string) => tables.pack.some((changed) => changed.path === path);
  const original = baseFiles(tables).find(
    ({ path }) => file.folder === "pack" && path === file.path,
  );

  const add = () => {
    const typed = prompt("Name the new file, in mod/ or pack/", `${file.folder}/new.toml`)?.trim();
    if (!typed) return;
    const named = /^(mod|pack)\//.test(typed) ? typed : `${file.folder}/${typed}`;
    const added = fileNamed(/\.toml$/i.test(named) ? named : `${named}.toml`);
    if (!PATH.test(added.path)) {
      complain("That is no name for a file", "use letters, digits, `-` and `_`");
      return;
    }
    if (textOf(tables, added) === undefined) shelf.edit(withFile(tables, added, ""));
    choose(added);
  };
  const remove = () => {
    if (confirm(`Delete ${fullPath(file)}?`)) shelf.edit(withFile(tables, file, null));
  };

  const group = (folder: Folder, label: string) => (
    <optgroup label={label}>
      {filesIn(tables, folder).map(({ path }) => (
        <option key={path} value={fullPath({ folder, path })}>
          {fullPath({ folder, path })}
          {folder === "pack" && tables.base !== null && isChanged(path) && " (edited)"}
        </option>
      ))}
    </optgroup>
  );
  return (
    <div class="bar">
      <select
        class="grows"
        aria-label="File"
        value={fullPath(file)}
        onChange={({ currentTarget }) => choose(fileNamed(currentTarget.value))}
      >
        {group("mod", "The mod")}
        {group("pack", "The pack")}
      </select>
      <button onClick={add}>New file</button>
      {original && isChanged(file.path) ? (
        <button onClick={() => shelf.edit(withFile(tables, file, original.text))}>Restore</button>
      ) : (
        <button onClick={remove}>Delete</button>
      )}
    </div>
  );
}
