// Taking files out and bringing them in, and the earlier runs of the work in hand.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Bench } from "../bench";
import { bringIn } from "../files/bring_in";
import { download, downloadRun } from "../files/download";
import { downloadFolder } from "../files/folders";
import { attempt } from "../notice";
import type { StoredRun } from "../store/runs";

interface Props {
  bench: Bench;
  onClose: () => void;
  /** Shows the viewer, since there is something new in it. */
  showViewer: () => void;
}

function downloadLevel({ builder, shelf }: Bench): void {
  const view = shelf.view.value;
  const dungeon = builder.dungeon(view);
  if (!dungeon) throw new Error("there is no level");
  const level = dungeon.level(dungeon.nearest(view.depth));
  download(`seed-${dungeon.seed}-${level.address.replace(":", "-")}.json`, `${level.json()}\n`);
}

export function FilesDialog({ bench, onClose, showViewer }: Props) {
  const { shelf } = bench;
  const work = shelf.work.value;
  const dialog = useRef<HTMLDialogElement>(null);
  const [runs, setRuns] = useState<StoredRun[]>([]);
  const [current] = useState(() => bench.saveRun());
  useEffect(() => {
    dialog.current?.showModal();
    attempt("The runs could not be read", async () => setRuns(await bench.runs.of(work.id)));
  }, [bench, work.id]);

  /** Closes the dialog, does something, and shows what came of it. */
  const leaveTo = (failure: string, deed: () => void | Promise<void>) => {
    dialog.current?.close();
    attempt(failure, async () => {
      await deed();
      showViewer();
    });
  };
  const pick = (options: { multiple: true } | { webkitdirectory: true }) => {
    const input = Object.assign(document.createElement("input"), { type: "file" }, options);
    input.addEventListener("change", () => {
      leaveTo("That could not be brought in", () => bringIn(bench, [...(input.files ?? [])]));
    });
    input.click();
  };
  const rename = () => {
    const name = prompt("Name this work", work.name)?.trim();
    if (name && name !== work.name) shelf.rename(name);
  };
  const remove = () => {
    if (!confirm(`Delete “${work.name}” and its runs from this browser?`)) return;
    leaveTo("It could not be deleted", async () => {
      shelf.deleteWork();
      await bench.runs.delete(await bench.runs.of(work.id));
    });
  };

  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Files">
      <form method="dialog" class="row">
        <h2 class="grows">{work.name}</h2>
        <button>Close</button>
      </form>
      <h3>Take out</h3>
      <div class="row">
        <button onClick={() => downloadFolder(work, "mod")}>The mod</button>
        <button onClick={() => downloadFolder(work, "pack")}>The pack</button>
        <button onClick={() => attempt("The level was not saved", () => downloadLevel(bench))}>
          The level
        </button>
        <button disabled={!current} onClick={() => current && downloadRun(current)}>
          The run
        </button>
      </div>
      <p class="faint">
        These are the files that the <code>undercroft</code> command uses.
      </p>
      <h3>Bring in</h3>
      <div class="row">
        <button onClick={() => pick({ multiple: true })}>Files…</button>
        <button onClick={() => pick({ webkitdirectory: true })}>A folder…</button>
      </div>
      <p class="faint">
        A mod or a pack, as TOML or a zip, becomes a new work. A <code>.run</code> is resumed, and a
        level’s <code>.json</code> is played. You may also drop files on the page.
      </p>
      {runs.length > 0 && <h3>Runs</h3>}
      {runs.map((run) => (
        <div class="row" key={run.id}>
          <span class="grows">
            <code>{run.shareCode}</code>{" "}
            <span class="faint">
              {run.id === current?.id ? "in play" : new Date(run.time).toLocaleString()}
            </span>
          </span>
          {run.id !== current?.id && (
            <button
              onClick={() => leaveTo("It could not be resumed", () => bench.resume(run.bytes, run))}
            >
              Go on
            </button>
          )}
          <button onClick={() => leaveTo("It could not be shown", () => bench.watch(run.bytes))}>
            Watch
          </button>
          <button onClick={() => downloadRun(run)}>Take out</button>
        </div>
      ))}
      <h3>This work</h3>
      <div class="row">
        <button onClick={rename}>Rename…</button>
        <button onClick={remove}>Delete…</button>
      </div>
    </dialog>
  );
}
