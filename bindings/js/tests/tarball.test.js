// The package as its users get it: packed, and installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { Content, Dungeon } from "undercroft";
import { scratchFolder } from "./command.js";

const { resolve } = createRequire(import.meta.url);
const folder = scratchFolder();

function run(program, ...args) {
  // The engine must not look where a checkout's programs do.
  const env = { ...process.env, UNDERCROFT_DATA: folder };
  return execFileSync(program, args, { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

function pack(packageFolder) {
  const [{ filename }] = JSON.parse(
    run("npm", "pack", "--json", "--ignore-scripts", packageFolder),
  );
  return `./${filename}`;
}

writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
const packages = [join(import.meta.dirname, ".."), dirname(resolve("rot-js/package.json"))];
run("npm", "install", "--offline", ...packages.map(pack));
cpSync(join(folder, "node_modules/undercroft/examples"), folder, { recursive: true });

test("the rot.js example draws a level", () => {
  const drawn = stripVTControlCharacters(run("node", "rot.js", "7", "2"));
  const level = new Dungeon(new Content(), 7).level(2);
  assert.match(drawn, /<[^]*>|>[^]*</);
  assert.doesNotMatch(drawn, /NaN/);
  assert.ok(drawn.length > level.width * level.height);
  assert.ok(drawn.includes(level.walkthrough().at(-1).text));
});

test("the example of a game with its own rules runs", () => {
  assert.match(run("node", "own_rules.js"), /can be walked on[^]*With the stairs walled in: /);
});

test("its types are found, and refuse a wrong call", () => {
  const source = `
    import { Content, Dungeon } from "undercroft";
    const level = new Dungeon(new Content(), 42).level(3);
    export const kinds: string[] = level.data().items.map(({ kind }) => kind);
    // @ts-expect-error
    level.play().step("dance");
    // @ts-expect-error
    level.data().treasure;`;
  writeFileSync(join(folder, "typed.ts"), source);
  const options = ["--noEmit", "--strict", "--module", "nodenext"];
  assert.equal(run("node", resolve("typescript/bin/tsc"), ...options, "typed.ts"), "");
});

test("the examples of its README run, one after another", () => {
  const readme = readFileSync(join(folder, "node_modules/undercroft/README.md"), "utf8");
  const blocks = [...readme.matchAll(/```js\n([^]*?)```/g)].map(([, code]) => code);
  const source = ['import { Viewer } from "undercroft";', ...blocks].join("\n");
  writeFileSync(join(folder, "readme.js"), source);
  assert.match(run("node", "readme.js"), /bytes to keep/);
});
