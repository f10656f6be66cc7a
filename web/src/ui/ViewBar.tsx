// Which level is in view: its seed, its depth, and any row that is forced onto it.

import { useMemo } from "preact/hooks";
import type { Content } from "undercroft/slim";
import type { Bench } from "../bench";
import { attempt } from "../notice";
import { dungeonOf, FORCED_TABLES, randomSeed, type View } from "../work";

function addressesOf(content: Content | undefined, view: View): string[] {
  try {
    const dungeon = content && dungeonOf(content, view);
    const addresses = dungeon?.addresses();
    dungeon?.free();
    return addresses ?? [];
  } catch {
    // The viewer says why.
    return [];
  }
}

export function ViewBar({ bench }: { bench: Bench }) {
  const view = bench.shelf.view.value;
  const content = bench.builder.loaded.value?.content;
  const addresses = useMemo(() => addressesOf(content, view), [content, view]);
  const rows = useMemo(
    () => FORCED_TABLES.map((table) => ({ table, names: content?.names(table) ?? [] })),
    [content],
  );
  const forced = view.forced ? `${view.forced.table} ${view.forced.name}` : "";
  const isForcedGone = !rows.some(({ table, names }) =>
    names.some((it) => `${table} ${it}` === forced),
  );

  const setSeed = (field: HTMLInputElement) => {
    const typed = field.value;
    field.value = view.seed;
    attempt("That seed cannot be used", () => {
      const dungeon = content && dungeonOf(content, { ...view, seed: typed });
      if (dungeon) bench.goTo({ seed: dungeon.seed });
      dungeon?.free();
    });
  };
  const force = (value: string) => {
    const table = FORCED_TABLES.find((table) => value.startsWith(`${table} `));
    bench.goTo({ forced: table ? { table, name: value.slice(table.length + 1) } : null });
  };
  return (
    <div class="view">
      <label>
        Seed
        <input
          value={view.seed}
          size={6}
          spellcheck={false}
          onChange={({ currentTarget }) => setSeed(currentTarget)}
        />
      </label>
      <button onClick={() => bench.goTo({ seed: randomSeed() })} title="A seed at random">
        Roll
      </button>
      <label>
        Depth
        <select
          value={view.depth}
          onChange={({ currentTarget }) => bench.goTo({ depth: currentTarget.value })}
        >
          {[...new Set([...addresses, view.depth])].map((address) => (
            <option key={address}>{address}</option>
          ))}
        </select>
      </label>
      <label>
        Force
        <select value={forced} onChange={({ currentTarget }) => force(currentTarget.value)}>
          <option value="">nothing</option>
          {view.forced && isForcedGone && <option value={forced}>{view.forced.name}</option>}
          {rows.map(({ table, names }) => (
            <optgroup key={table} label={`A ${table}`}>
              {names.map((name) => (
                <option key={name} value={`${table} ${name}`}>
                  {name}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
      </label>
    </div>
  );
}
