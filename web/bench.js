// Prints how soon the page shows a level, and how soon after an edit: `node bench.js`.

import { editorOf, launch, shows, stairsAs, write } from "./tests/browser.js";

/** Notes when the screen is first painted, and when it first has each glyph of some edits. */
function watchTheScreen() {
  globalThis.times = { edits: [] };
  let typedAt;
  addEventListener("beforeinput", (event) => (typedAt = event.timeStamp), { capture: true });
  const { putImageData } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    putImageData.apply(this, args);
    globalThis.times.first ??= performance.now();
    if (typedAt) globalThis.times.edits.push(performance.now() - typedAt);
    typedAt = undefined;
  };
}

function report(what, times) {
  const sorted = times.map(Math.round).sort((one, other) => one - other);
  console.log(`${what}: ${sorted[sorted.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`);
}

const { browser, stop, url } = await launch();
const firsts = [];
const edits = [];
for (let nth = 0; nth < 5; nth++) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.addInitScript(watchTheScreen);
  await page.goto(url);
  await editorOf(page).waitFor();
  for (const glyph of "ÆÑÜÖÉ") {
    await page.waitForTimeout(1000);
    await write(page, stairsAs(glyph));
    await shows(page, glyph);
  }
  const times = await page.evaluate(() => globalThis.times);
  firsts.push(times.first);
  edits.push(...times.edits);
  await page.close();
}
await stop();
report("From asking for the page to a level, with nothing cached", firsts);
report("From the last key to the new level", edits);
