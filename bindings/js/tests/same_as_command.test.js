// The package gives what the command gives.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Content, Dungeon, Viewer } from "undercroft";
import {
  CHECKOUT,
  digest,
  digestsOfTheCommand,
  scratchFolder,
  SEEDS,
  undercroft,
} from "./command.js";

const content = new Content();
const folder = scratchFolder();

test("a thousand levels have the same JSON", () => {
  const digests = [];
  for (let seed = SEEDS.first; seed <= SEEDS.last; seed++) {
    const dungeon = new Dungeon(content, seed);
    for (const address of dungeon.addresses()) {
      const level = dungeon.level(address);
      digests.push(digest(level.json()));
      level.free();
    }
  }
  assert.ok(digests.length >= 1000);
  assert.deepEqual(digests, digestsOfTheCommand());
});

test("so do another pack, a mod, options and the largest seed", () => {
  const mod = { name: join(folder, "mod.toml"), text: "\ufeffpatch.player.health = 7\r\n" };
  writeFileSync(mod.name, mod.text);
  const seed = 2n ** 64n - 1n;
  const station = new Content({ pack: "station", mods: [mod] });
  const options = ["--pack", "station", "--mod", mod.name, "--size", "100x40", "--depth", "2"];
  assert.equal(
    `${new Dungeon(station, seed, { size: "100x40" }).level(2).json()}\n`,
    undercroft("generate", ...options, "--seed", String(seed), "--format", "json"),
  );
});

test("a mistake reads the same", () => {
  const mod = { name: join(folder, "typo.toml"), text: "\npatch.supply.common.cuont = 5" };
  writeFileSync(mod.name, mod.text);
  assert.throws(
    () => undercroft("generate", "--mod", mod.name),
    ({ stderr }) => {
      assert.throws(() => new Content({ mods: [mod] }), { message: stderr.trimEnd() });
      return true;
    },
  );
});

test("the search and the figures are the same", () => {
  const dungeon = new Dungeon(content, 1);
  const { hits } = dungeon.find(["2 ring"], { depths: "1-5", limit: 3 });
  assert.equal(
    hits.map(({ shareCode, text }) => `${shareCode}  ${text}\n`).join(""),
    undercroft("find", "2 ring", "--depth", "1-5", "--limit", "3"),
  );
  // The command names the checkout's files by their whole paths.
  const page = undercroft("stats", "--seeds", "1-3", "--depth", "1-2", "--format", "html");
  assert.equal(
    digest(dungeon.stats({ seeds: "1-3", depths: "1-2" })),
    digest(page.replaceAll(join(CHECKOUT, "data/"), "")),
  );
});

test("a run that is played in the viewer, left and resumed, verifies", () => {
  const file = join(folder, "played.run");
  let kept;
  const options = { strict: true, store: { write: (bytes) => (kept = bytes), finish() {} } };
  const rest = (viewer) => {
    for (const key of "zzz") viewer.press(key);
    viewer.save();
  };
  rest(Viewer.play(new Dungeon(content, 42), 1, options));
  rest(Viewer.resume(kept, options));
  writeFileSync(file, kept);
  assert.match(undercroft("replay", "--verify", file), /verified; .* 6 turns; strict/);
});
