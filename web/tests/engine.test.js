// The engine in Chromium, and the size of the page that carries it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { digestsOfTheCommand, SEEDS } from "../../bindings/js/tests/command.js";
import { launch } from "./browser.js";

const { asNewUser, stop } = await launch();
after(stop);

async function digestsInThePage({ first, last }) {
  const { engine, init, Content, Dungeon } = globalThis.undercroft;
  await init(await engine());
  const content = new Content();
  const digests = [];
  for (let seed = first; seed <= last; seed++) {
    const dungeon = new Dungeon(content, seed);
    for (const address of dungeon.addresses()) {
      const level = dungeon.level(address);
      const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(level.json()));
      const pairs = Array.from(new Uint8Array(digest), (it) => it.toString(16).padStart(2, "0"));
      digests.push(pairs.join(""));
      level.free();
    }
  }
  return digests;
}

test("a thousand levels have the same JSON in Chromium as from the command", () =>
  asNewUser(async (page) => {
    const { outputFiles } = await build({
      stdin: {
        contents: `
          import * as all from "undercroft/slim";
          import { engine } from "../src/engine.ts";
          globalThis.undercroft = { ...all, engine };`,
        resolveDir: import.meta.dirname,
      },
      bundle: true,
      write: false,
      logLevel: "error",
    });
    await page.evaluate(outputFiles[0].text);
    const digests = await page.evaluate(digestsInThePage, SEEDS);
    assert.ok(digests.length >= 1000);
    assert.deepEqual(digests, digestsOfTheCommand());
  }));

const skip = process.env.WASM_PROFILE === "dev" && "the engine is not optimised";

test("all of the page is at most 1.6 MB, gzipped", { skip }, () => {
  const dist = join(import.meta.dirname, "../dist");
  const sizeOf = (name) => gzipSync(readFileSync(join(dist, name)), { level: 9 }).length;
  const total = readdirSync(dist).reduce((sum, name) => sum + sizeOf(name), 0);
  assert.ok(total <= 1_600_000, `it is ${total} bytes`);
});
