// The one line in which the page tells of what it has done, or could not do.

import { signal } from "@preact/signals";
import { messageOf } from "./words";

export interface Notice {
  text: string;
  /** A failure stays until it is dismissed. */
  isFailure: boolean;
}

const SHOWN_FOR_MS = 5000;

export const notice = signal<Notice | null>(null);

export function tell(text: string): void {
  const told = { text, isFailure: false };
  notice.value = told;
  setTimeout(() => {
    if (notice.value === told) notice.value = null;
  }, SHOWN_FOR_MS);
}

/** Tells of a failure, as "The link could not be opened: it is cut short." */
export function complain(what: string, error: unknown): void {
  notice.value = { text: `${what}: ${messageOf(error)}`, isFailure: true };
}

/** Does something, and tells of any failure. */
export function attempt(what: string, deed: () => void | Promise<void>): void {
  (async () => deed())().catch((error: unknown) => complain(what, error));
}
