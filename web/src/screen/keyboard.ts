// Which keys go to the viewer, and which are left to the browser.

type Press = (key: string, hasShift: boolean) => boolean;

const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta"];

/**
 * Gives an element's keys to `press`, which says whether it knows them.
 *
 * The game uses Tab, and must not trap the focus. So Tab moves on if it is the first key since the
 * focus came by Tab, or if it comes straight after Esc.
 */
export function listenToKeys(element: HTMLElement, press: Press): void {
  let doesTabLeave = false;
  let isTabDown = false;
  const noteTab = (event: KeyboardEvent) => {
    isTabDown = event.type === "keydown" && event.key === "Tab";
  };
  document.addEventListener("keydown", noteTab);
  document.addEventListener("keyup", noteTab);
  element.addEventListener("focus", () => {
    doesTabLeave = isTabDown;
  });
  element.addEventListener("keydown", (event) => {
    if (MODIFIERS.includes(event.key) || isShortcut(event)) return;
    if (event.key === "Tab" && doesTabLeave) return;
    doesTabLeave = event.key === "Escape";
    if (press(event.key, event.shiftKey)) event.preventDefault();
  });
}

/** Many layouts type `{` and `]` with AltGr, or on a Mac with Option. Those are no shortcuts. */
function isShortcut(event: KeyboardEvent): boolean {
  if (event.getModifierState("AltGraph")) return false;
  const isSymbol = /^[^\p{L}\p{N}]$/u.test(event.key);
  return event.ctrlKey || event.metaKey || (event.altKey && !isSymbol);
}
