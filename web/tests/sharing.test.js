// Links, and the files that are taken out and brought in.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { scratchFolder, undercroft } from "../../bindings/js/tests/command.js";
import {
  bringIn,
  button,
  editorOf,
  launch,
  listOf,
  screenOf,
  shows,
  stairsAs,
  takeOut,
  write,
} from "./browser.js";

const { asNewUser, stop, url } = await launch();
const folder = scratchFolder();
after(stop);

const MARKUP = "<img src=x onerror=alert(1)><b id=injected>";

function linkWith(text, name) {
  const tables = { base: "dungeon", pack: [], mod: [{ path: "mod.toml", text }] };
  const packed = gzipSync(JSON.stringify(tables)).toString("base64url");
  return `${url}#${new URLSearchParams({ name, tables: packed, depth: 3, plot: "marked" })}`;
}

test("a link carries the seed and the mod, and replaces nobody's work", () =>
  asNewUser(async (sender) => {
    await write(sender, stairsAs("Æ"));
    await sender.getByLabel("Seed", { exact: true }).fill("777");
    await sender.keyboard.press("Enter");
    await shows(sender, /Æ[^]*777@/);
    await button(sender, "Copy link").click();
    await sender.getByText("The link is copied").waitFor();
    const link = await sender.evaluate(() => navigator.clipboard.readText());

    await asNewUser(async (page, open) => {
      await write(page, stairsAs("É"));
      await page.goto(link);
      await shows(page, "Æ");
      assert.equal(await screenOf(page), await screenOf(sender));
      await write(page, stairsAs("ÿ"));
      await shows(await open(link), "Æ");
      for (const [label, glyph] of [
        ["My tile", "É"],
        ["My tile 2", "ÿ"],
      ]) {
        await page.bringToFront();
        await listOf(page, "Work").selectOption({ label });
        await shows(page, glyph);
      }
    });
  }));

test("a link's text stays text", () =>
  asNewUser(async (_, open) => {
    const plot = `[plot.marked]\nlike = "long_way_round"\nabout = "${MARKUP}"\n`;
    const page = await open(linkWith(plot, MARKUP));
    await page.getByRole("tab", { name: "plot" }).click();
    await page.getByRole("article").getByText(MARKUP).waitFor();
    await write(page, `"${MARKUP}" = 1`);
    await page.locator(".problems").getByText("onerror").waitFor();
    await button(page, "Files").click();
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    assert.equal(await page.locator("#injected").count(), 0);
  }));

test("a link that is cut short, or too large, says so", () =>
  asNewUser(async (page) => {
    await page.goto(linkWith("# a mod", "cut").replace(/(tables=.{20})[^&]*/, "$1"));
    await page.getByText("it is cut short or damaged").waitFor();
    await page.goto(linkWith("#".repeat(5 << 20), "large"));
    await page.getByText("it holds over 4 MB").waitFor();
    await editorOf(page).getByText("witch_water").first().waitFor();
  }));

test("the mod, the pack and the level come out as the command's files, and go back in", () =>
  asNewUser(async (page) => {
    await write(page, stairsAs("Æ"));
    await shows(page, "Æ");
    const mod = await takeOut(page, "The mod", folder);
    const zip = await takeOut(page, "The pack", folder);
    const level = await takeOut(page, "The level", folder);
    for (const [path, bytes] of Object.entries(unzipSync(readFileSync(zip)))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), bytes);
    }
    const pack = join(folder, "my-tile-pack");
    const options = ["--pack", pack, "--mod", mod, "--seed", "42"];
    assert.equal(
      readFileSync(level, "utf8"),
      undercroft("generate", ...options, "--format", "json"),
    );

    const [shareCode] = (await screenOf(page)).match(/42@\w+/);
    await asNewUser(async (other) => {
      const opened = (name) =>
        other.locator("option:checked", { hasText: name }).waitFor({ state: "attached" });
      await bringIn(other, zip);
      await opened("my-tile-pack");
      await bringIn(other, pack, "A folder…");
      await opened("my-tile-pack 2");
      await bringIn(other, mod);
      await shows(other, shareCode);
      await bringIn(other, level);
      await shows(other, "Welcome to");
    });
  }));

test("a file that cannot be used is refused for its cause", () =>
  asNewUser(async (page) => {
    for (const [name, buffer, cause] of [
      ["wide.toml", Buffer.from("\ufeffa = 1", "utf16le"), "saved as UTF-16"],
      ["notes.txt", Buffer.from("a = 1"), "no `.toml` file"],
      ["old.run", Buffer.from("nothing"), "not a run file"],
    ]) {
      await bringIn(page, { name, buffer, mimeType: "text/plain" });
      await page.getByText(cause).waitFor();
    }
  }));
