// Painting the viewer's cells on a canvas.

import type { Picture } from "undercroft/slim";
import type { Fit } from "./fit";
import { Stencils } from "./stencils";

const CHANNELS = [0, 1, 2];

/** Paints pictures of one size. It paints only the cells that differ from the last picture. */
export class Painter {
  private readonly stencils: Stencils;
  private readonly image: ImageData;
  private last?: Picture;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    readonly fit: Fit,
  ) {
    canvas.width = fit.grid.width * fit.cell.width;
    canvas.height = fit.grid.height * fit.cell.height;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    canvas.style.height = `${canvas.height / devicePixelRatio}px`;
    canvas.dataset.columns = String(fit.grid.width);
    this.stencils = new Stencils(fit.cell);
    this.image = new ImageData(canvas.width, canvas.height);
    this.image.data.fill(255);
  }

  paint(picture: Picture): void {
    let hasChanged = false;
    for (let nth = 0; nth < picture.glyphs.length; nth++) {
      if (this.last && isSameCell(this.last, picture, nth)) continue;
      this.paintCell(picture, nth);
      hasChanged = true;
    }
    this.last = picture;
    if (hasChanged) this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
  }

  private paintCell(picture: Picture, nth: number): void {
    const { width, height } = this.fit.cell;
    const { data, width: imageWidth } = this.image;
    const stencil = this.stencils.of(picture.glyphs[nth] ?? 0);
    const left = (nth % picture.width) * width;
    const top = Math.floor(nth / picture.width) * height;
    for (const channel of CHANNELS) {
      const back = picture.backs[3 * nth + channel] ?? 0;
      const towardInk = ((picture.colors[3 * nth + channel] ?? 0) - back) / 255;
      for (let y = 0; y < height; y++) {
        const rowStart = 4 * ((top + y) * imageWidth + left) + channel;
        for (let x = 0; x < width; x++) {
          data[rowStart + 4 * x] = back + towardInk * (stencil[y * width + x] ?? 0);
        }
      }
    }
  }
}

function isSameCell(one: Picture, other: Picture, nth: number): boolean {
  const isSameIn = (channel: number) =>
    one.colors[3 * nth + channel] === other.colors[3 * nth + channel] &&
    one.backs[3 * nth + channel] === other.backs[3 * nth + channel];
  return one.glyphs[nth] === other.glyphs[nth] && CHANNELS.every(isSameIn);
}

/** A picture's glyphs, with a line for each row. */
export function textOf({ glyphs, width, height }: Picture): string {
  const row = (y: number) => String.fromCodePoint(...glyphs.subarray(y * width, (y + 1) * width));
  return Array.from({ length: height }, (_, y) => row(y).trimEnd()).join("\n");
}
