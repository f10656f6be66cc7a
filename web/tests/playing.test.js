// Playing: by keys, by mouse and by touch, across reloads, and in a saved game.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { scratchFolder, undercroft } from "../../bindings/js/tests/command.js";
import * as browser from "./browser.js";

const { bringIn, button, chooseTab, PHONE, saveFrom, screenOf, shows, takeOut, write } = browser;
const { asNewUser, stop, url } = await browser.launch();
const folder = scratchFolder();
after(stop);

async function verdictOn(page) {
  return undercroft("replay", "--verify", await takeOut(page, "The run", folder));
}

/** The middle of some words of the viewer's screen, on its canvas. */
async function spotOf(page, words) {
  const rows = (await screenOf(page)).split("\n");
  const y = rows.findLastIndex((row) => row.includes(words));
  const { width, height } = await page.locator("canvas").boundingBox();
  const columns = Number(await page.locator("canvas").getAttribute("data-columns"));
  const x = rows[y].indexOf(words) + words.length / 2;
  return { position: { x: (x * width) / columns, y: ((y + 0.5) * height) / rows.length } };
}

test("a run outlasts a reload and a closed tab, and verifies with the command", () =>
  asNewUser(async (_, open) => {
    const page = await open(`${url}#seed=42&mode=play`);
    await page.locator("canvas").press("z");
    await page.keyboard.type("zs");
    await page.reload();
    await shows(page, "Welcome back");
    await page.locator("canvas").press("z");
    await page.close({ runBeforeUnload: true });
    await page.waitForEvent("close");

    const next = await open();
    await shows(next, "Welcome back");
    assert.match(await verdictOn(next), /verified; .* 4 turns/);
    await next.locator("canvas").press("x");
    assert.match(await verdictOn(next), /verified; .* ([5-9]|\d\d+) turns/);
  }));

test("a run is brought in, kept when it is left, and watched", () =>
  asNewUser(async (page) => {
    await chooseTab(page, "play");
    await page.locator("canvas").press("z");
    const file = await takeOut(page, "The run", folder);
    await asNewUser(async (other) => {
      await bringIn(other, file);
      await shows(other, "Welcome back");
      await other.locator("canvas").press("z");
      await button(other, "Roll").click();
      await shows(other, "Welcome to");
      await button(other, "Files").click();
      await button(other, "Go on").click();
      await shows(other, "Welcome back");
      assert.match(await verdictOn(other), /verified.* 2 turns/);
      await button(other, "Files").click();
      await button(other, "Watch").click();
      await other.getByText("This is a replay").waitFor();
    });
  }));

test("an edit rebuilds the level round the player, and the mouse works", () =>
  asNewUser(async (page) => {
    await chooseTab(page, "play");
    await page.locator("canvas").press("z");
    await write(page, 'patch.player.glyph = "Æ"');
    await shows(page, /Reloaded[^]*Æ/);
    await page.locator("canvas").click(await spotOf(page, "? help"));
    await shows(page, "hjklyubn");
  }));

test("a phone plays by touch", () =>
  asNewUser(async (page) => {
    await page.getByRole("tab", { name: "play" }).tap();
    await button(page, "Wait").tap();
    await button(page, "Pack").tap();
    await shows(page, "dagger");
    await page.locator("canvas").tap(await spotOf(page, "dagger"));
    await shows(page, /throw/i);
    await button(page, "Esc").tap();
    await button(page, "Esc").tap();
    await button(page, "Explore").tap();
    assert.match(await verdictOn(page), /verified.* ([2-9]|\d\d+) turns/);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }, PHONE));

test("a saved game plays from disk with the user's tables, and its run verifies", () =>
  asNewUser(async (page, open) => {
    await write(page, 'patch.player.glyph = "Æ"\n# </script><script>alert(1)</script>');
    const game = await open(pathToFileURL(await saveFrom(page, "Save game as HTML", folder)).href);
    await game.keyboard.press("Enter");
    await shows(game, /Welcome to[^]*Æ/);
    await game.keyboard.type("zz");
    await game.reload();
    await shows(game, /\S/);
    await game.keyboard.press("Enter");
    await shows(game, "Welcome back");
    const run = await saveFrom(game, "Download run", folder);
    assert.match(undercroft("replay", "--verify", run), /verified; .* 2 turns; strict/);
  }));
