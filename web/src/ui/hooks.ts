// Listening to the window.

import { useLayoutEffect, useState } from "preact/hooks";

/** Hears of an event before any element does. */
export function useListener<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  useLayoutEffect(() => {
    addEventListener(name, listener, { capture: true });
    return () => removeEventListener(name, listener, { capture: true });
  });
}

/** Whether there is no room for the editor beside the level. The style sheet has the same width. */
export function useIsNarrow(): boolean {
  const measure = () => matchMedia("(max-width: 999px)").matches;
  const [isNarrow, setNarrow] = useState(measure);
  useListener("resize", () => setNarrow(measure()));
  return isNarrow;
}
