// The package for a page that must be small: levels, the viewer and the reports, on a slower engine.

import { once } from "./once.js";
import start, { type InitInput } from "./wasm_slim/undercroft.js";

export { UndercroftError, type ErrorKind } from "./error.js";
export type * from "./types.js";
export {
  builtinPack,
  builtinPacks,
  Content,
  decodeTables,
  Dungeon,
  Level,
  summarizeRun,
  Viewer,
} from "./wasm_slim/undercroft.js";

const startOnce = once(start);

/** Starts the engine, as the whole package's `init` does. Its file is `undercroft/slim.wasm`. */
export function init(engine?: InitInput): Promise<void> {
  return startOnce(engine ?? new URL("./wasm_slim/undercroft_bg.wasm", import.meta.url));
}
