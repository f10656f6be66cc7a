// Prints what a level costs in node, with its arrays, in processor time: `node bench.js`.

import { Content, Dungeon } from "undercroft";

const content = new Content();

function microsecondsEach(seeds) {
  const before = process.cpuUsage();
  for (let seed = 1; seed <= seeds; seed++) {
    const dungeon = new Dungeon(content, seed);
    for (let depth = 1; depth <= 26; depth++) {
      const level = dungeon.level(depth);
      level.walkable();
      level.transparent();
      level.free();
    }
    dungeon.free();
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / (seeds * 26);
}

// The first levels pay for compiling the engine.
microsecondsEach(100);
console.log(`${microsecondsEach(200).toFixed(0)} µs a level, over seeds 1-200 at depths 1-26`);
