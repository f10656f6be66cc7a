// Serves dist/ to this machine alone: `node serve.js [PORT]`.

import { context } from "esbuild";
import { join } from "node:path";

/** Starts a server, on any free port if none is given. */
export async function serve(port = 0) {
  const host = "127.0.0.1";
  const server = await context({});
  const address = await server.serve({ servedir: join(import.meta.dirname, "dist"), host, port });
  return { url: `http://${host}:${address.port}/`, stop: () => server.dispose() };
}

if (process.argv[1] === import.meta.filename) {
  console.log((await serve(Number(process.argv[2] ?? 8000))).url);
}
