// Writes the type of a level's JSON, from the engine's own schema.

import { compile } from "json-schema-to-typescript";
import { writeFile } from "node:fs/promises";
import { levelSchema } from "./dist/node.js";

const options = { bannerComment: "", additionalProperties: false, format: false };
const types = await compile(levelSchema(), "UndercroftLevel", options);
for (const folder of ["src", "dist"]) await writeFile(`${folder}/wasm/document.d.ts`, types);
