// The package, in a browser or a bundler.

import { once } from "./once.js";
import start, { type InitInput } from "./wasm/undercroft.js";

export * from "./api.js";

const startOnce = once(start);

/**
 * Starts the engine. Wait for it before any other call. In node there is no need, and no harm.
 *
 * The engine is fetched from beside this module, where Vite puts it. With a bundler that does not,
 * copy `undercroft/undercroft.wasm` and give its URL, its bytes or its compiled module.
 */
export function init(engine?: InitInput): Promise<void> {
  return startOnce(engine ?? new URL("./wasm/undercroft_bg.wasm", import.meta.url));
}
