// Builds the workbench into dist/, as static files.

import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import subsetFont from "subset-font";

const { resolve } = createRequire(import.meta.url);
process.chdir(import.meta.dirname);

/** Code page 437, which holds every glyph of the viewer, and then the keypad's arrows. */
const GLYPHS = [
  String.fromCharCode(...Array.from({ length: 95 }, (_, nth) => 32 + nth)),
  "☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼⌂ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»",
  "░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■",
  "↖↗↙↘",
].join("");

async function cutFont() {
  const whole = await readFile(resolve("dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf"));
  return subsetFont(whole, GLYPHS, { targetFormat: "woff2", noHinting: true, keepFeatures: [] });
}

/** The licence of the font, and of each package that went into a bundle, each text once. */
async function licences({ inputs }) {
  const folders = Object.keys(inputs).map((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/));
  const fontFolder = dirname(resolve("dejavu-fonts-ttf/package.json"));
  const namesByText = new Map();
  for (const folder of new Set([fontFolder, ...folders.flatMap((found) => found?.[0] ?? [])])) {
    const file = (await readdir(folder)).find((name) => /^licen[sc]e/i.test(name));
    const { license } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
    const text = file ? await readFile(join(folder, file), "utf8") : `${license}\n`;
    namesByText.set(text, [...(namesByText.get(text) ?? []), folder.split("node_modules/").at(-1)]);
  }
  return [...namesByText].map(([text, names]) => `${names.join(", ")}\n\n${text}`).join("\n\n");
}

function xz(path) {
  const filter = process.env.WASM_PROFILE === "dev" ? "preset=0" : "preset=6e,pb=0";
  const options = ["--stdout", "--check=crc32", `--lzma2=${filter}`];
  return execFileSync("xz", [...options, path], { maxBuffer: Infinity });
}

const font = await cutFont();
const shared = {
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2022",
  outdir: "dist",
  loader: { ".toml": "text" },
  plugins: [
    {
      name: "font",
      setup(bundler) {
        bundler.onResolve({ filter: /\.woff2$/ }, ({ path }) => ({ path, namespace: "font" }));
        bundler.onLoad({ filter: /./, namespace: "font" }, () => ({
          contents: font,
          loader: "dataurl",
        }));
      },
    },
  ],
};

/** The page of a saved game, with its script and its style inside it. */
async function playerPage() {
  const { outputFiles, metafile } = await build({
    ...shared,
    entryPoints: ["src/player.ts"],
    write: false,
  });
  const output = (ending) => outputFiles.find(({ path }) => path.endsWith(ending)).text;
  const notices = (await licences(metafile)).replaceAll("--", "");
  return (await readFile("player.html", "utf8"))
    .replace("<!-- style -->", () => `<!--\n${notices}--><style>${output(".css")}</style>`)
    .replace("<!-- script -->", () => `<script type="module">${output(".js")}</script>`);
}

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
const { metafile } = await build({
  ...shared,
  entryPoints: { main: "src/main.tsx", worker: "src/reports/worker.ts" },
  splitting: true,
});
await writeFile("dist/player.html", await playerPage());
await writeFile("dist/LICENSES.txt", await licences(metafile));
await copyFile("index.html", "dist/index.html");
await writeFile("dist/undercroft.wasm.xz", xz(resolve("undercroft/slim.wasm")));
