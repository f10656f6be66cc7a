// The package, in node, where the engine starts as it is imported.

import { readFileSync } from "node:fs";
import { initSync } from "./wasm/undercroft.js";

export * from "./api.js";

initSync({ module: readFileSync(new URL("./wasm/undercroft_bg.wasm", import.meta.url)) });

/** The engine has started already. This is here so that the same code runs in a browser. */
export function init(): Promise<void> {
  return Promise.resolve();
}
