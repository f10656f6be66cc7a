// Keeping works in the browser. Each write is done before it returns, so none is lost with its tab.

import * as v from "valibot";
import { View, Work } from "../work";

const WORK = "undercroft/work/";
const VIEW = "undercroft/view/";
const LAST = "undercroft/last";

function read<Schema extends v.GenericSchema>(schema: Schema, key: string) {
  try {
    return v.parse(schema, JSON.parse(localStorage.getItem(key) ?? ""));
  } catch {
    return undefined;
  }
}

/** Every work that is kept, by name. A browser that allows no storage has none. */
export function readWorks(): Work[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(WORK));
    const works = keys.flatMap((key) => read(Work, key) ?? []);
    return works.sort((one, other) => one.name.localeCompare(other.name));
  } catch {
    return [];
  }
}

export function writeWork(work: Work): void {
  localStorage.setItem(WORK + work.id, JSON.stringify(work));
}

export function deleteWork({ id }: Work): void {
  localStorage.removeItem(WORK + id);
  localStorage.removeItem(VIEW + id);
}

export function readView({ id }: Work): View | undefined {
  return read(View, VIEW + id);
}

/** Keeps the view of a work, and notes that the work is the one in hand. */
export function writeView({ id }: Work, view: View): void {
  localStorage.setItem(VIEW + id, JSON.stringify(view));
  localStorage.setItem(LAST, id);
  sessionStorage.setItem(LAST, id);
}

/** The one of some works that this tab last showed, or else that any tab did. */
export function lastOf(works: Work[]): Work | undefined {
  if (works.length === 0) return undefined;
  const id = sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST);
  return works.find((work) => work.id === id) ?? works[0];
}

/** Calls `listener` when another tab has changed any work. */
export function onWorksChanged(listener: () => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(WORK)) listener();
  });
}
