// Bytes as compressed text, for a link or a page.

/** How many bytes go into one call with an argument for each. */
const CHUNK = 0x4000;

function through(bytes: BlobPart, stream: CompressionStream | DecompressionStream) {
  return new Blob([bytes]).stream().pipeThrough(stream);
}

/** Gzip, in the base 64 that URLs use. */
export async function pack(contents: BlobPart): Promise<string> {
  const packed = await new Response(through(contents, new CompressionStream("gzip"))).arrayBuffer();
  const bytes = new Uint8Array(packed);
  let binary = "";
  for (let start = 0; start < bytes.length; start += CHUNK) {
    binary += String.fromCharCode(...bytes.subarray(start, start + CHUNK));
  }
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** What was packed. It throws a `RangeError` as soon as there are more than `mostBytes`. */
export async function unpack(text: string, mostBytes = Infinity): Promise<Blob> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binary.length).map((_, nth) => binary.charCodeAt(nth));
  const reader = through(bytes, new DecompressionStream("gzip")).getReader();
  const chunks = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    length += next.value.length;
    if (length > mostBytes) throw new RangeError(`it holds over ${mostBytes >> 20} MB`);
    chunks.push(next.value);
  }
  return new Blob(chunks);
}
