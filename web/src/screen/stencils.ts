// The shapes of glyphs at one size of cell.

import type { Size } from "./fit";

export const FONT = '"Undercroft Mono"';
/** The font's own cell, in ems. */
const EM = { width: 0.602, height: 1.164, ascent: 0.928 };
/** Lines and blocks, which must meet those of the next cell. */
const JOINING = { first: 0x2500, last: 0x259f };

/** For each glyph, how much ink falls on each pixel of a cell, from 0 to 255. */
export class Stencils {
  private readonly known = new Map<number, Uint8Array>();
  private readonly context: CanvasRenderingContext2D;

  constructor(readonly cell: Size) {
    const canvas = Object.assign(document.createElement("canvas"), cell);
    const context = canvas.getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.context = context;
  }

  of(glyph: number): Uint8Array {
    const stencil = this.known.get(glyph) ?? this.cut(glyph);
    this.known.set(glyph, stencil);
    return stencil;
  }

  private cut(glyph: number): Uint8Array {
    const { context } = this;
    const { width, height } = this.cell;
    const em = Math.min(width / EM.width, height / EM.height);
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.font = `${em}px ${FONT}, monospace`;
    context.textAlign = "center";
    context.translate(width / 2, 0);
    let baseline = Math.round((height - em * EM.height) / 2 + em * EM.ascent);
    if (glyph >= JOINING.first && glyph <= JOINING.last) {
      context.scale(width / (em * EM.width), height / (em * EM.height));
      baseline = em * EM.ascent;
    }
    context.fillText(String.fromCodePoint(glyph), 0, baseline);
    const { data } = context.getImageData(0, 0, width, height);
    return Uint8Array.from({ length: width * height }, (_, pixel) => data[4 * pixel + 3] ?? 0);
  }
}
