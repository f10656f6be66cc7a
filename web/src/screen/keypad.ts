// Buttons that stand for keys, on a screen that is touched.

/** A button's face, the key that it presses, and its name if the face is only a sign. */
type Button = [face: string, key: string, name?: string];

export type KeypadKind = "play" | "inspect" | "watch";

const STEPS: Button[] = [
  ["↖", "Home", "north-west"],
  ["↑", "ArrowUp", "north"],
  ["↗", "PageUp", "north-east"],
  ["←", "ArrowLeft", "west"],
  ["OK", "Enter"],
  ["→", "ArrowRight", "east"],
  ["↙", "End", "south-west"],
  ["↓", "ArrowDown", "south"],
  ["↘", "PageDown", "south-east"],
];

const ALWAYS: Button[] = [
  ["Help", "?"],
  ["Esc", "Escape"],
];

const ACTIONS: Record<KeypadKind, Button[]> = {
  play: [
    ["Explore", "x"],
    ["Pack", "i"],
    ["Take", "g"],
    ["Search", "s"],
    ["Wait", "z"],
    ["Rest", "Z"],
    ["Down", ">"],
    ["Up", "<"],
    ["Next", "Tab"],
    ["You", "c"],
  ],
  inspect: [
    ["− Step", ","],
    ["+ Step", "."],
    ["− Stage", "<"],
    ["+ Stage", ">"],
    ["− Depth", "["],
    ["+ Depth", "]"],
    ["− Seed", "{"],
    ["+ Seed", "}"],
    ["First", "0"],
    ["Last", "$"],
  ],
  watch: [
    ["Pause", " "],
    ["Slower", "-"],
    ["Faster", "+"],
    ["Pack", "i"],
    ["− Depth", "<"],
    ["+ Depth", ">"],
    ["First", "0"],
    ["Last", "$"],
    ["Story", "s"],
    ["Quit", "q"],
  ],
};

/** The steps, and beside them the commonest keys of one kind of viewer. */
export function keypad(kind: KeypadKind, press: (key: string) => void): HTMLElement[] {
  const group = (className: string, buttons: Button[]) => {
    const element = Object.assign(document.createElement("div"), { className });
    for (const [face, key, name] of buttons) {
      const button = Object.assign(document.createElement("button"), { textContent: face });
      if (name) button.ariaLabel = name;
      button.addEventListener("click", () => press(key));
      element.append(button);
    }
    return element;
  };
  return [group("actions", [...ACTIONS[kind], ...ALWAYS]), group("steps", STEPS)];
}
