// The list of what is wrong with the tables.

import type { Problem } from "undercroft/slim";
import { fileNamed, fullPath } from "../work";

interface Props {
  problems: Problem[];
  /** Whether there is a level, from these tables or from earlier ones. */
  isLoaded: boolean;
  isChecking: boolean;
  goTo: (problem: Problem) => void;
}

export function Problems({ problems, isLoaded, isChecking, goTo }: Props) {
  const hasErrors = problems.some(({ severity }) => severity === "error");
  return (
    <section class="problems" aria-label="Problems" aria-live="polite" aria-busy={isChecking}>
      {problems.length === 0 && isLoaded && <p class="fine">No problems</p>}
      {hasErrors && isLoaded && <p class="faint">The level is of the last tables that loaded.</p>}
      {problems.map((problem, nth) => (
        <button key={nth} class={problem.severity} onClick={() => goTo(problem)}>
          {problem.file !== null && (
            <code>
              {fullPath(fileNamed(problem.file))}:{problem.line}
            </code>
          )}
          {problem.message}; <em>{problem.mend}</em>
        </button>
      ))}
    </section>
  );
}
