// How many cells an area shows, and how large.

import { Viewer } from "undercroft/slim";

export interface Size {
  width: number;
  height: number;
}

export interface Fit {
  /** The columns and rows. */
  grid: Size;
  /** One cell, in the device's pixels. */
  cell: Size;
}

/** The smallest cell that can be read, in CSS pixels. */
const SMALLEST_CELL: Size = { width: 7.5, height: 15 };
/** How many times as high as it is wide a cell may be. */
const SHAPE = { least: 1.7, most: 2.2 };

/** The viewer's full grid, as large as fits. An area too small for that has fewer cells. */
export function fit(area: Size, pixelRatio: number): Fit {
  const full = Viewer.fullSize();
  const width = area.width * pixelRatio;
  const height = area.height * pixelRatio;
  const widest = Math.max(width / full.width, Math.ceil(SMALLEST_CELL.width * pixelRatio));
  const highest = Math.max(height / full.height, Math.ceil(SMALLEST_CELL.height * pixelRatio));
  const cellWidth = Math.floor(Math.min(widest, highest / SHAPE.least));
  const cell = {
    width: cellWidth,
    height: Math.floor(Math.min(highest, cellWidth * SHAPE.most)),
  };
  const count = (room: number, each: number, most: number) =>
    Math.max(1, Math.min(Math.floor(room / each), most));
  return {
    cell,
    grid: {
      width: count(width, cell.width, full.width),
      height: count(height, cell.height, full.height),
    },
  };
}
