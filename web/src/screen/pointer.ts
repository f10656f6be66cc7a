// The mouse, the wheel and fingers, as the viewer takes them.

import type { Viewer } from "undercroft/slim";
import type { Size } from "./fit";

interface Target {
  /** The columns and rows that the canvas shows. */
  grid(): Size | undefined;
  /** Does something to the viewer, and shows what came of it. */
  act(deed: (viewer: Viewer) => void): void;
}

/** How many CSS pixels the wheel or a finger goes for each line. */
const LINE = 24;

export function listenToPointer(canvas: HTMLCanvasElement, target: Target): void {
  const atCell = (event: MouseEvent, deed: (viewer: Viewer, x: number, y: number) => void) => {
    const grid = target.grid();
    if (!grid) return;
    const x = Math.floor((event.offsetX / canvas.clientWidth) * grid.width);
    const y = Math.floor((event.offsetY / canvas.clientHeight) * grid.height);
    target.act((viewer) => deed(viewer, x, y));
  };

  let unscrolled = 0;
  const scroll = (pixels: number) => {
    unscrolled += pixels;
    const lines = Math.trunc(unscrolled / LINE);
    unscrolled -= lines * LINE;
    if (lines !== 0) target.act((viewer) => viewer.wheel(lines));
  };

  let lastY = 0;
  canvas.addEventListener("pointerdown", (event) => (lastY = event.clientY));
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch") scroll(lastY - event.clientY);
    else atCell(event, (viewer, x, y) => viewer.hover(x, y));
    lastY = event.clientY;
  });
  canvas.addEventListener("click", (event) => atCell(event, (viewer, x, y) => viewer.click(x, y)));
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    target.act((viewer) => viewer.press("Escape"));
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey) return;
      event.preventDefault();
      scroll(event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * LINE);
    },
    { passive: false },
  );
}
