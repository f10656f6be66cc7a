// A row of tabs, which the arrow keys go along.

interface Props<Name> {
  names: readonly Name[];
  chosen: Name;
  /** `isByArrow` says that the focus should stay among the tabs. */
  choose: (name: Name, isByArrow: boolean) => void;
}

const STEPS = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
]);

export function Tabs<Name extends string>({ names, chosen, choose }: Props<Name>) {
  const goAlong = (event: KeyboardEvent, from: number) => {
    const step = STEPS.get(event.key);
    if (step === undefined) return;
    const to = (from + step + names.length) % names.length;
    choose(names[to] ?? chosen, true);
    document.getElementById(`tab-${names[to] ?? chosen}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist">
      {names.map((name, nth) => (
        <button
          key={name}
          id={`tab-${name}`}
          role="tab"
          aria-selected={name === chosen}
          tabIndex={name === chosen ? 0 : -1}
          onClick={() => choose(name, false)}
          onKeyDown={(event) => goAlong(event, nth)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
