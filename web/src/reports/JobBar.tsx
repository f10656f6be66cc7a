// The bar above a report: its options, the button that starts or stops it, and its progress.

import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Bench } from "../bench";
import type { Task } from "./jobs";
import { Runner } from "./runner";

/** A runner that lasts as long as its panel. */
export function useRunner(): Runner {
  const runner = useMemo(() => new Runner(), []);
  useEffect(() => () => runner.close(), [runner]);
  return runner;
}

interface Props {
  bench: Bench;
  runner: Runner;
  /** The word on the button. */
  verb: string;
  /** The task, from a way to read the form's fields. */
  task: (field: (name: string) => string) => Task;
  children?: ComponentChildren;
}

export function JobBar({ bench, runner, verb, task, children }: Props) {
  const outcome = runner.outcome.value;
  const loaded = bench.builder.loaded.value;
  const isRunning = outcome?.isDone === false;
  const isStale = outcome?.isDone && runner.tables !== loaded?.tables;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const fields = new FormData(event.target as HTMLFormElement);
    const field = (name: string) => (fields.get(name) as string | null) ?? "";
    if (isRunning && event.submitter === document.activeElement) runner.stop();
    else if (loaded) runner.start(task(field), loaded, bench.shelf.view.value);
  };
  // Safari gives no focus to a button that is clicked.
  const takeFocus = (event: MouseEvent) => {
    if (event.detail > 0) (event.target as HTMLElement).focus();
  };
  return (
    <>
      <form class="bar options" onSubmit={submit}>
        {children}
        <button class="primary" disabled={!loaded} onClick={takeFocus}>
          {isRunning ? "Stop" : verb}
        </button>
        {isRunning && <progress value={outcome.share} aria-label="Progress" />}
        <span class="faint" role="status">
          {outcome?.words} {isStale && "The tables have changed since."}
        </span>
      </form>
      {outcome?.failure && (
        <p class="failure" role="alert">
          {outcome.failure}
        </p>
      )}
      {outcome?.notes?.map((note) => (
        <p class="note" key={note}>
          {note}
        </p>
      ))}
    </>
  );
}
