// Prints how soon the page shows a level, and how soon after an edit: `node bench.js`.

import { editorOf, launch, stairsAs } from "./tests/browser.js";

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

/** Gives a way to ask how long the page's main thread has run since it was last asked. */
async function stopwatchOf(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  let last = 0;
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    const before = last;
    last = 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
    return last - before;
  };
}

const { browser, stop, url } = await launch();
const firsts = [];
const edits = [];
const work = { firsts: [], edits: [] };
for (let nth = 0; nth < 5; nth++) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.addInitScript(watchTheScreen);
  const lap = await stopwatchOf(page);
  await page.goto(url);
  await editorOf(page).waitFor();
  work.firsts.push(await lap());
  for (const glyph of "ÆÉÿôû") {
    await editorOf(page).press("ControlOrMeta+a");
    await page.waitForTimeout(1000);
    await lap();
    await page.keyboard.insertText(stairsAs(glyph));
    await page.waitForFunction(
      (it) => document.body.querySelector("canvas").textContent.includes(it),
      glyph,
    );
    work.edits.push(await lap());
  }
  const times = await page.evaluate(() => globalThis.times);
  firsts.push(times.first);
  edits.push(...times.edits);
  await page.close();
}
await stop();
report("From asking for the page to a level, with nothing cached", firsts);
report("  the main thread's processor time, with the editor", work.firsts);
report("From the last key to the new level", edits);
report("  the main thread's processor time", work.edits);
