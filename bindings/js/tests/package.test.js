// Each part of the package, used as its types describe it.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as undercroft from "undercroft";

const { builtinPack, Content, Dungeon, Game, Level, Machinery, UndercroftError, Viewer } =
  undercroft;
const content = new Content();
const dungeon = new Dungeon(content, 42);

function screenOf(viewer) {
  return String.fromCodePoint(...viewer.draw(100, 34).glyphs);
}

test("a level's grids agree with its JSON", () => {
  const level = dungeon.level(3);
  const { walk, sight, up } = level.data();
  assert.deepEqual(up, level.up);
  assert.deepEqual(
    [...level.transparent()],
    [...sight.join("")].map((cell) => Number(cell === ".")),
  );
  const walkable = level.walkable();
  for (const [nth, cell] of [...walk.join("")].entries()) {
    if ("#.".includes(cell)) assert.equal(walkable[nth], Number(cell === "."));
  }
  const atStairs = up[1] * level.width + up[0];
  assert.equal(content.names("tile")[level.tiles()[atStairs]], "stairs_up");
  assert.equal(String.fromCodePoint(level.picture().glyphs[atStairs]), "<");
  assert.deepEqual(level.walkthrough(), level.data().walkthrough);
  assert.equal(Level.fromJson(level.json()).json(), level.json());
  assert.equal(Level.load(level.save()).toString(), level.toString());
});

test("a pack's own files load as the pack does", () => {
  const copy = new Content({ pack: builtinPack("dungeon") });
  assert.equal(new Dungeon(copy, dungeon.shareCode).shareCode, dungeon.shareCode);
});

test("a problem has its file, its place and its mend", () => {
  const files = { "deep/typo.toml": '\npatch.tile.grass = { text = "é", colour = "#ffffff" }' };
  assert.throws(
    () => new Content({ mods: [{ name: "mine", files }] }),
    (error) => {
      assert.ok(error instanceof UndercroftError);
      const [{ file, line, excerpt, start, end, mend }] = error.problems;
      assert.deepEqual(
        [file, line, excerpt.slice(start, end)],
        ["mine/deep/typo.toml", 2, "colour"],
      );
      assert.match(mend, /`color`/);
      return true;
    },
  );
});

test("a wrong call is refused for its cause, and the engine goes on", () => {
  const level = dungeon.level(1);
  for (const [call, message] of [
    [() => new Content({ pack: "dungoen" }), /`dungeon`/],
    [() => new Content({ mod: [] }), /unknown field `mod`/],
    [() => new Dungeon(content, -1), /a seed is a number from 0/],
    [() => new Dungeon(content, 1.5), /a seed is a number from 0/],
    [() => new Dungeon(content, 2 ** 60), /a string or a bigint/],
    [() => new Dungeon(content, "42@000000"), /needs another pack/],
    [() => new Dungeon(content, 1, { size: "5x5" }), /5x5/],
    [() => dungeon.level(200), /200/],
    [() => dungeon.level(), /a number or a string/],
    [() => dungeon.find([]), /nothing to find/],
    [() => dungeon.stats({ seeds: "5-1" }), /lesser to the greater/],
    [() => dungeon.play().step("dance"), /no command/],
    [() => level.lay([-1, 0], "wall"), /off the map/],
    [() => level.lay("here", "wall"), /wrong position/],
    [() => Level.fromJson("{}"), /format/],
    [() => Viewer.resume(new Uint8Array(9)), /not a run file/],
    [() => Viewer.inspect(dungeon, 200), /200/],
    [() => Viewer.inspect(dungeon).draw(0, 1e9), /cells a side/],
    [() => undercroft.decodeTables("a.toml", new Uint8Array([0xff, 0xfe, 0x61, 0])), /UTF-16/],
  ]) {
    assert.throws(call, { name: "UndercroftError", message }, String(call));
  }
  assert.equal(dungeon.level(1).json(), level.json());
});

test("the game steps, and a copy or a save goes on alike", () => {
  const game = dungeon.play();
  for (let nth = 0; nth < 30; nth++) assert.ok(game.step(game.botCommand()));
  const others = [game.clone(), Game.load(game.save())];
  for (const each of [game, ...others]) each.step("search");
  assert.ok(game.state().turn > 25);
  for (const other of others) assert.deepEqual(other.state(), game.state());
  const { width, visible } = game.view(2);
  assert.deepEqual([width, visible[12]], [5, 1]);
});

test("a lever opens its gate without the game", () => {
  const level = new Dungeon(content, 42, { plot: "long_way_round" }).level(3);
  const { at, from } = level.walkthrough().find(({ action }) => action === "pull");
  const machinery = Machinery.load(level.machinery().save());
  const opened = [...machinery.bump(at, from), ...machinery.advance(20)].find((it) => it.walkable);
  const cell = opened.at[1] * level.width + opened.at[0];
  assert.deepEqual([level.walkable()[cell], machinery.level().walkable()[cell]], [0, 1]);
});

test("changed terrain is proved again", () => {
  const level = dungeon.level(3);
  level.prove();
  for (const [nth, isWalkable] of level.walkable().entries()) {
    const [x, y] = [nth % level.width, Math.floor(nth / level.width)];
    const distance = Math.max(Math.abs(x - level.up[0]), Math.abs(y - level.up[1]));
    if (isWalkable && distance === 1) level.lay([x, y], "wall");
  }
  assert.throws(() => level.prove(), { kind: "fault" });
});

test("the viewer takes keys and edits, and draws cells", () => {
  const viewer = Viewer.inspect(dungeon, 3);
  assert.deepEqual([viewer.press("]"), viewer.press("F5")], [true, false]);
  assert.deepEqual(viewer.place, { seed: "42", address: "4" });
  const mods = [{ name: "mod.toml", text: 'patch.tile.stairs_up.glyph = "Æ"' }];
  assert.doesNotMatch(screenOf(viewer), /Æ/);
  viewer.reload(new Dungeon(new Content({ mods }), 0));
  assert.ok(viewer.tick(0));
  assert.match(screenOf(viewer), /Æ/);
});

test("a store that fails is told of, and a search stops when it is asked to", () => {
  const write = () => {
    throw new Error("the disk is full");
  };
  const viewer = Viewer.play(dungeon, 1, { store: { write, finish() {} } });
  viewer.press("S");
  assert.match(screenOf(viewer), /the disk is full/);
  const { searched } = dungeon.find(["9 ring"], { depths: "1-9" }, () => false);
  assert.ok(searched > 0 && searched <= 512);
});
