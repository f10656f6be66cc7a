// Handing a file to the user.

/** Long enough for any browser to have begun to save it. */
const KEPT_FOR_MS = 60_000;

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_FOR_MS);
}

/** "My crypt (edited)" as "my-crypt-edited". */
export function fileStem(name: string): string {
  return (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["dungeon"]).join("-");
}

export function downloadRun({ shareCode, bytes }: { shareCode: string; bytes: BlobPart }): void {
  download(`${fileStem(shareCode)}.run`, bytes);
}
