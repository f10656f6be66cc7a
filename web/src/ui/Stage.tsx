// The viewer's place in the page.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Bench } from "../bench";

export function Stage({ bench }: { bench: Bench }) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => parent.current?.append(bench.presenter.element), [bench]);
  const { obstacle, loaded, problems } = bench.builder;
  const isBroken = !loaded.value && problems.value.length > 0;
  const trouble = isBroken ? "There is no level until the tables are mended." : obstacle.value;
  return (
    <>
      {trouble && (
        <p class="failure" role="alert">
          {trouble}
          {obstacle.value && bench.shelf.view.value.forced && (
            <button onClick={() => bench.goTo({ forced: null })}>Force nothing</button>
          )}
        </p>
      )}
      <div class="stage" ref={parent} />
      <p class="hint">
        <span class="unfocused">Click the level to give it your keys.</span>
        <span class="focused">
          <kbd>?</kbd> lists the keys. <kbd>Esc</kbd> then <kbd>Tab</kbd> leaves.
          {bench.isWatching.value && " This is a replay."}
        </span>{" "}
        <kbd>Ctrl</kbd>+<kbd>Enter</kbd> goes between the level and the editor.
      </p>
    </>
  );
}
