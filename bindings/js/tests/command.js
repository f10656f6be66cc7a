// The `undercroft` command, which the package and the page must agree with.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const CHECKOUT = join(import.meta.dirname, "../../..");
const COMMAND = process.env.UNDERCROFT_COMMAND ?? join(CHECKOUT, "target/debug/undercroft");

/** What the command prints. It throws if the command fails. */
export function undercroft(...args) {
  const env = { ...process.env, UNDERCROFT_DATA: join(CHECKOUT, "data") };
  return execFileSync(COMMAND, args, { env, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
}

/** A folder outside the checkout, which goes when the tests of a file are over. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "undercroft-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function digest(text) {
  return createHash("sha256").update(text).digest("hex");
}

/** Every level of the trunk and the branches, for enough seeds to make a thousand. */
export const SEEDS = { first: 1, last: 25 };

/** A digest of the JSON of each of those levels. */
export function digestsOfTheCommand() {
  const range = ["--seeds", `${SEEDS.first}-${SEEDS.last}`, "--depth", "all"];
  return undercroft("generate", ...range, "--format", "json")
    .trimEnd()
    .split("\n")
    .map(digest);
}
