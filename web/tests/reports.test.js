// The plot, the gallery, the figures and the search.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { undercroft } from "../../bindings/js/tests/command.js";
import { button, chooseTab, editorOf, launch, listOf, shows, write } from "./browser.js";

const { asNewUser, stop, url } = await launch();
after(stop);

test("the plot is a graph that follows the editor", () =>
  asNewUser(async (page) => {
    await button(page, "a plot").click();
    await chooseTab(page, "plot");
    await page.locator(".graph").getByText("shortcut").waitFor();
    assert.equal(await page.locator(".graph .place").count(), 4);
    const text = (await editorOf(page).locator(".cm-line").allTextContents()).join("\n");
    await write(page, text.replaceAll("den", "lair"));
    await page.locator(".graph").getByText("lair").waitFor();
  }));

test("a card of the gallery leads to its level", () =>
  asNewUser(async (_, open) => {
    const page = await open(`${url}#pack=station`);
    await chooseTab(page, "gallery");
    const card = page.frameLocator("iframe").locator("figure[role=link]").last();
    const row = await card.getAttribute("data-row");
    await card.click();
    await shows(page, /\S/);
    assert.equal(await listOf(page, "Force").inputValue(), `machine ${row}`);
  }));

test("the figures show progress, can be stopped, and compare the mod", () =>
  asNewUser(async (page) => {
    await chooseTab(page, "stats");
    const panel = page.getByRole("tabpanel");
    await panel.getByLabel("Seeds").fill("1-1000000");
    await panel.getByLabel("Depths").fill("1-2");
    await button(page, "Count").click();
    await panel.getByText(/\d+ of 1000000 runs/).waitFor();
    await button(page, "Stop").click();
    await panel.getByText("Stopped.").waitFor();
    await panel.getByLabel("Seeds").fill("1-3");
    await button(page, "Count").click();
    await page
      .frameLocator("iframe")
      .getByText(/3 runs .* without the mods/)
      .waitFor();
  }));

test("the search finds what the command finds, and says what is wrong with a term", () =>
  asNewUser(async (_, open) => {
    const page = await open(`${url}#seed=1`);
    await chooseTab(page, "find");
    await page.getByLabel("Terms").fill("2 rnig");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("`ring`").waitFor();
    await page.getByLabel("Terms").fill("2 ring, wand");
    await page.keyboard.press("Enter");
    await page.getByText("10 found").waitFor();
    const codes = undercroft("find", "2 ring", "wand", "--depth", "1-5").match(/^\S+/gm);
    assert.deepEqual(await page.locator(".hits button").allTextContents(), codes);
    await button(page, codes[3]).click();
    await shows(page, codes[3]);
  }));
