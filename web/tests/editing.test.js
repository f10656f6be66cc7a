// Editing: the examples, the rebuilt level, mistakes, and what is kept.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, editorOf, launch, listOf, screenOf, shows, stairsAs, write } from "./browser.js";

const { asNewUser, stop } = await launch();
after(stop);

test("each example opens on a level, with no problem", () =>
  asNewUser(async (page) => {
    const screens = new Set();
    for (const example of await page.getByRole("navigation").getByRole("button").all()) {
      await example.click();
      await page.locator(".problems[aria-busy=false]").getByText("No problems").waitFor();
      await shows(page, /<[^]*>|>[^]*</);
      assert.equal(await page.getByRole("alert").count(), 0);
      screens.add(await screenOf(page));
    }
    assert.equal(screens.size, 6);
  }));

test("the first example shows its own tile", () =>
  asNewUser(async (page) => {
    await editorOf(page).getByText("[tile.witch_water]").click();
    await page.keyboard.press("End");
    await page.keyboard.insertText('\nglyph = "Æ"');
    await shows(page, "ÆÆÆ");
  }));

test("an edit of the mod or of the pack rebuilds the level", () =>
  asNewUser(async (page) => {
    await write(page, "");
    await page.keyboard.type(stairsAs("Æ"));
    await shows(page, "Æ");
    await page.getByLabel("File", { exact: true }).selectOption("pack/rooms.toml");
    await editorOf(page).click();
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.insertText('patch.tile.stairs_down.glyph = "É"\n');
    await shows(page, "É");
    await button(page, "Restore").click();
    await page.locator("canvas", { hasNotText: "É" }).waitFor();
  }));

test("a mistake is underlined with its mend, and the last level stays", () =>
  asNewUser(async (page) => {
    await write(page, stairsAs("Æ"));
    await shows(page, "Æ");
    await page.keyboard.insertText('patch.tile.grass = { text = "🌿", colour = "#ffffff" }');
    await page.locator(".mend", { hasText: "`color`" }).waitFor();
    assert.deepEqual(await page.locator(".cm-lintRange").allTextContents(), ["colour"]);
    assert.match(await screenOf(page), /Æ/);

    // Tables that do not load can still be mended after a reload.
    await page.reload();
    await page.getByRole("button", { name: "mod/tile.toml:2" }).click();
    await page.keyboard.type("color");
    await shows(page, "Æ");
    assert.equal(await page.locator(".mend").count(), 0);
  }));

test("edits outlast a reload, a closed tab and a look at an example", () =>
  asNewUser(async (page, open) => {
    await write(page, stairsAs("Æ"));
    await page.reload();
    await shows(page, "Æ");
    await write(page, stairsAs("É"));
    await page.close();
    const next = await open();
    await shows(next, "É");
    await button(next, "a tile").click();
    await editorOf(next).getByText("witch_water").first().waitFor();
    await listOf(next, "Work").selectOption({ label: "My tile" });
    await shows(next, "É");
  }));

test("two tabs on one work keep each other's edits", () =>
  asNewUser(async (page, open) => {
    await write(page, stairsAs("Æ"));
    await write(await open(), stairsAs("É"));
    await page.bringToFront();
    await editorOf(page).getByText("É").waitFor();
    await shows(page, "É");
  }));

test("all of it can be reached by keyboard alone", () =>
  asNewUser(async (page) => {
    await editorOf(page).waitFor();
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
    const passed = new Set();
    for (let nth = 0; nth < 30; nth++) {
      await page.keyboard.press("Tab");
      passed.add(await focused());
    }
    for (const name of ["Work", "mod/tile.toml", "The dungeon"]) assert.ok(passed.has(name), name);

    await page.keyboard.press("Control+Enter");
    await page.locator(".cm-focused").waitFor();
    await page.keyboard.insertText(stairsAs("Æ"));
    await page.keyboard.press("Control+Enter");
    await page.locator("canvas:focus").waitFor();
    await page.keyboard.press("]");
    assert.equal(await listOf(page, "Depth").inputValue(), "2");
    await page.keyboard.press("Tab");
    assert.equal(await focused(), "The dungeon");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Shift+Tab");
    assert.notEqual(await focused(), "The dungeon");
    await shows(page, "Æ");
  }));
