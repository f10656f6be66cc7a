import type { Position, Problem } from "./types.js";

/**
 * What is to blame: the call (`usage`), the tables (`content`), a level that cannot be built
 * (`build`) or that breaks a guarantee (`fault`), or text or bytes that cannot be read (`file`).
 */
export type ErrorKind = "usage" | "content" | "build" | "fault" | "file";

/** What every call throws. Its message reads as the command's does. */
export class UndercroftError extends Error {
  override readonly name = "UndercroftError";
  readonly kind: ErrorKind;
  /** Each mistake, if the tables are to blame. */
  readonly problems: Problem[];
  /** The cell, if a level breaks a guarantee. */
  readonly at: Position | null;

  constructor(fields: Pick<UndercroftError, "message" | "kind" | "problems" | "at">) {
    super(fields.message);
    this.kind = fields.kind;
    this.problems = fields.problems;
    this.at = fields.at;
  }
}
