// The top of the page: which work is in hand, the examples, and the ways to pass a work on.

import { builtinPacks, Content } from "undercroft/slim";
import type { Bench } from "../bench";
import { EXAMPLES, isExample } from "../examples";
import { download, fileStem } from "../files/download";
import { linkTo } from "../files/link";
import { savedGame } from "../files/saved_game";
import { attempt, tell } from "../notice";
import { blankTables, contentOptions, FIRST_VIEW } from "../work";

async function share({ shelf }: Bench): Promise<void> {
  const link = await linkTo(shelf.work.value, shelf.view.value);
  try {
    await navigator.clipboard.writeText(link);
    tell("The link is copied. It holds the seed, the mod and any edits to the pack.");
  } catch {
    prompt("Copy this link", link);
  }
}

async function saveGame({ shelf }: Bench): Promise<void> {
  const work = shelf.work.value;
  try {
    new Content(contentOptions(work.tables)).free();
  } catch (cause) {
    throw new Error("the tables have mistakes; mend them first", { cause });
  }
  download(`${fileStem(work.name)}.html`, await savedGame(work, shelf.view.value));
  tell("Saved as one file. It plays from disk, with no network.");
}

export function Header({ bench, openFiles }: { bench: Bench; openFiles: () => void }) {
  const { shelf } = bench;
  const work = shelf.work.value;
  const own = shelf.works.value.filter((other) => !isExample(other));
  const blanks = builtinPacks().map((base) => ({
    name: `My ${base}`,
    origin: `blank:${base}`,
    tables: blankTables(base),
    view: FIRST_VIEW,
  }));
  const choose = (value: string) => {
    const known = own.find(({ id }) => id === value);
    const draft = [...EXAMPLES, ...blanks].find(({ origin }) => origin === value);
    if (known) shelf.open(known);
    else if (draft) shelf.openDraft(draft);
  };
  return (
    <header class="bar">
      <h1>Undercroft</h1>
      <select
        aria-label="Work"
        value={isExample(work) ? (work.origin ?? "") : work.id}
        onChange={({ currentTarget }) => choose(currentTarget.value)}
      >
        <optgroup label="Yours" hidden={own.length === 0}>
          {own.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </optgroup>
        <optgroup label="Examples">
          {EXAMPLES.map(({ origin, name }) => (
            <option key={origin} value={origin ?? ""}>
              {name}
            </option>
          ))}
        </optgroup>
        <optgroup label="New">
          {blanks.map(({ origin, tables }) => (
            <option key={origin} value={origin}>
              A new mod of {tables.base}
            </option>
          ))}
        </optgroup>
      </select>
      <nav aria-label="Examples">
        Try
        {EXAMPLES.map((example) => (
          <button
            key={example.word}
            aria-current={work.origin === example.origin}
            onClick={() => shelf.openDraft(example)}
          >
            a {example.word}
          </button>
        ))}
      </nav>
      <button onClick={openFiles}>Files</button>
      <button onClick={() => attempt("No link could be made", () => share(bench))}>
        <span class="roomy">Copy </span>link
      </button>
      <button
        class="primary"
        onClick={() => attempt("The game was not saved", () => saveGame(bench))}
      >
        Save game<span class="roomy"> as HTML</span>
      </button>
    </header>
  );
}
