// The workbench, served on loopback and opened in the system's Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { serve } from "../serve.js";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("no Chromium is on PATH; set CHROMIUM");
}

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = {
  viewport: { width: 390, height: 750 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

export async function launch() {
  const server = await serve();
  const args = ["--disable-gpu", "--disable-quic"];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  return {
    url: server.url,
    browser,
    async stop() {
      await browser.close();
      await server.stop();
    },
    /**
     * Gives `visit` a browser with nothing stored. It fails if a page meanwhile has an error, or
     * asks any other host for anything.
     */
    async asNewUser(visit, device = LAPTOP) {
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = await browser.newContext({ ...device, permissions });
      const faults = [];
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on("console", (line) => line.type() === "error" && faults.push(line.text()));
      context.on("request", (request) => {
        const isOwn = [server.url, "blob:", "data:", "file:"].some((it) =>
          request.url().startsWith(it),
        );
        if (!isOwn) faults.push(`it asked for ${request.url()}`);
      });
      const open = async (url = server.url) => {
        const page = await context.newPage();
        await page.goto(url);
        await shows(page, /\S/);
        return page;
      };
      try {
        await visit(await open(), open);
      } finally {
        await context.close();
        assert.deepEqual(faults, []);
      }
    },
  };
}

/** Waits until the viewer's screen has some text. */
export function shows(page, text) {
  return page.locator("canvas", { hasText: text }).waitFor();
}

export function screenOf(page) {
  return page.locator("canvas").textContent();
}

export function editorOf(page) {
  return page.locator(".cm-content");
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export function chooseTab(page, name) {
  return page.getByRole("tab", { name }).click();
}

/** Puts some text in place of the whole file. */
export async function write(page, text) {
  await editorOf(page).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Presses a button, and saves the file that it gives in a folder. */
export async function saveFrom(page, name, folder) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  const path = join(folder, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export async function takeOut(page, name, folder) {
  await button(page, "Files").click();
  const path = await saveFrom(page, name, folder);
  await button(page, "Close").click();
  return path;
}

export async function bringIn(page, files, name = "Files…") {
  await button(page, "Files").click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, name).click(),
  ]);
  await chooser.setFiles(files);
}

/** A mod that shows wherever the stairs up are in sight. */
export function stairsAs(glyph) {
  return `patch.tile.stairs_up.glyph = "${glyph}"\n`;
}

export function listOf(page, name) {
  return page.getByRole("combobox", { name, exact: true });
}
