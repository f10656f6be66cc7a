// Runs the digests program built for wasm32, and prints the report that it leaves in its memory.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
instance.exports.main(0, 0);
const memory = Buffer.from(instance.exports.memory.buffer).toString("latin1");
process.stdout.write(memory.match(/BEGIN\n((?:.+: [0-9a-f]{16}\n)+)END/)[1]);
