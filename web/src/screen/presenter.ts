// Shows a viewer in the page, as the command shows one in a terminal or a window.

import type { Viewer } from "undercroft/slim";
import { fit } from "./fit";
import { listenToKeys } from "./keyboard";
import { keypad, type KeypadKind } from "./keypad";
import { Painter, textOf } from "./painter";
import { listenToPointer } from "./pointer";
import { FONT } from "./stencils";

/** Waits for the font, without which glyphs would be cut in another. */
export async function loadFont(): Promise<void> {
  await document.fonts.load(`16px ${FONT}`);
}

export class Presenter {
  /** What to put in the page. It fills the room that it is given. */
  readonly element = div("presenter");
  private readonly area = div("area");
  private readonly keypad = div("keypad");
  private readonly canvas = document.createElement("canvas");
  private painter?: Painter;
  private viewer?: Viewer;

  /** `afterChange` is called whenever the viewer may have come to another state. */
  constructor(private readonly afterChange: (viewer: Viewer) => void) {
    const { canvas } = this;
    Object.assign(canvas, { tabIndex: 0, role: "application", ariaLabel: "The dungeon" });
    this.area.append(canvas);
    this.element.append(this.area, this.keypad);

    listenToKeys(canvas, (key, hasShift) => this.press(key, hasShift));
    listenToPointer(canvas, { grid: () => this.painter?.fit.grid, act: (deed) => this.act(deed) });
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain");
      if (text && document.activeElement === canvas) this.act((viewer) => viewer.paste(text));
    });
    new ResizeObserver(() => this.resize()).observe(this.area);
    this.animate();
  }

  show(viewer: Viewer | undefined, kind: KeypadKind): void {
    this.viewer = viewer;
    this.canvas.hidden = !viewer;
    if (this.keypad.dataset.kind !== kind) {
      this.keypad.dataset.kind = kind;
      this.keypad.replaceChildren(...keypad(kind, (key) => this.press(key, false)));
    }
    this.act((viewer) => viewer.tick(performance.now()));
  }

  focus(): void {
    this.canvas.focus();
  }

  private press(key: string, hasShift: boolean): boolean {
    let isKnown = false;
    this.act((viewer) => (isKnown = viewer.press(key, hasShift)));
    return isKnown;
  }

  private act(deed: (viewer: Viewer) => void): void {
    const { viewer } = this;
    if (!viewer) return;
    deed(viewer);
    this.draw();
    this.afterChange(viewer);
  }

  private animate(): void {
    requestAnimationFrame(() => {
      if (this.viewer?.tick(performance.now())) this.act(() => undefined);
      this.animate();
    });
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.area;
    const isHidden = width === 0 || height === 0;
    this.painter = isHidden
      ? undefined
      : new Painter(this.canvas, fit({ width, height }, devicePixelRatio));
    this.draw();
  }

  private draw(): void {
    if (!this.viewer || !this.painter) return;
    const { width, height } = this.painter.fit.grid;
    const picture = this.viewer.draw(width, height);
    this.painter.paint(picture);
    // What is inside a canvas is not shown, but a screen reader can read it.
    const text = textOf(picture);
    if (this.canvas.textContent !== text) this.canvas.textContent = text;
  }
}

function div(className: string): HTMLDivElement {
  return Object.assign(document.createElement("div"), { className });
}
