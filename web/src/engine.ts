// Fetching the engine.

import { XzReadableStream } from "xz-decompress";

let compiled: Promise<WebAssembly.Module> | undefined;

/** The engine, compiled once for the page and all its workers. */
export function engine(): Promise<WebAssembly.Module> {
  return (compiled ??= engineBytes().then((bytes) => WebAssembly.compile(bytes)));
}

/** It comes as xz, which is a quarter smaller than a server's gzip, and needs nothing of the server. */
export async function engineBytes(): Promise<ArrayBuffer> {
  const { body } = await ownFile("undercroft.wasm.xz");
  if (!body) throw new Error("the engine's file is empty");
  return new Response(new XzReadableStream(body)).arrayBuffer();
}

/** One of the files that lie beside the page. */
export async function ownFile(name: string): Promise<Response> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} could not be fetched`);
  return response;
}
