// A game with its own rules: it pulls a level's lever, and learns which cells open, and when.
//
//     node own_rules.js

import { Content, Dungeon, init, UndercroftError } from "undercroft";

await init();
const level = new Dungeon(new Content(), 42, { plot: "long_way_round" }).level(3);

const machinery = level.machinery();
const lever = level.walkthrough().find(({ action }) => action === "pull");
if (lever) {
  console.log(lever.text);
  const happenings = [...machinery.bump(lever.at, lever.from), ...machinery.advance(10)];
  for (const { turn, at, walkable } of happenings) {
    if (walkable) console.log(`  turn ${turn}: ${at} can be walked on`);
  }
}

// Terrain may be changed, and proved again.
const [x, y] = level.up;
for (const at of /** @type {const} */ ([
  [x - 1, y],
  [x + 1, y],
  [x, y - 1],
  [x, y + 1],
])) {
  if (level.walkable()[at[1] * level.width + at[0]]) level.lay([...at], "wall");
}
try {
  level.prove();
} catch (error) {
  if (!(error instanceof UndercroftError)) throw error;
  console.log(`With the stairs walled in: ${error.message}`);
}
