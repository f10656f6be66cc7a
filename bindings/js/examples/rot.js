// Draws a level in the terminal with rot.js, lit by its field of view from the stairs.
//
//     npm install rot-js
//     node rot.js [SEED] [DEPTH]

import * as ROT from "rot-js";
import { Content, Dungeon, init } from "undercroft";

await init();
const [seed = "42", depth = "3"] = process.argv.slice(2);
const content = new Content();
const level = new Dungeon(content, seed).level(depth);
const { width, height, glyphs, colors, backs } = level.picture();
const { items, monsters } = level.data();

// Sight is rot.js's own, over the level's grid.
const transparent = level.transparent();
const fov = new ROT.FOV.PreciseShadowcasting(
  (x, y) => x >= 0 && x < width && transparent[y * width + x] === 1,
);
const inSight = new Set();
fov.compute(...level.up, 20, (x, y) => inSight.add(`${x},${y}`));

/** @type {(channels: Uint8Array, x: number, y: number) => string} */
function colorAt(channels, x, y) {
  const light = inSight.has(`${x},${y}`) ? 1 : 0.55;
  const channel = (/** @type {number} */ nth) =>
    Math.round(channels[3 * (y * width + x) + nth] * light);
  return ROT.Color.toHex([channel(0), channel(1), channel(2)]);
}

// rot.js centres its display on the terminal, and a pipe has no size. This puts it at the top.
Object.assign(process.stdout, { columns: process.stdout.columns ?? width, rows: height });
// In a page, leave out `layout`, and add `display.getContainer()` to the document.
const display = new ROT.Display({ width, height, layout: "term" });
for (let y = 0; y < height; y++) {
  for (let x = 0; x < width; x++) {
    const glyph = String.fromCodePoint(glyphs[y * width + x]);
    display.draw(x, y, glyph, colorAt(colors, x, y), colorAt(backs, x, y));
  }
}
for (const { at, category } of items) {
  const { glyph, color } = content.row("category", String(category));
  display.drawOver(at[0], at[1], String(glyph), String(color), null);
}
for (const { at, kind } of monsters.filter(({ dormant }) => !dormant)) {
  const { glyph, color } = content.row("monster", kind);
  display.drawOver(at[0], at[1], String(glyph), String(color), null);
}

// rot.js draws on a timer, which would keep node running.
setTimeout(() => {
  console.log(`\x1b[0m\x1b[${height + 1};1H`);
  for (const step of level.walkthrough()) console.log(step.text);
  process.exit();
}, 100);
