/** A name that nothing else has. `randomUUID` would not do: a page served by HTTP lacks it. */
export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (it) => it.toString(36)).join("");
}
