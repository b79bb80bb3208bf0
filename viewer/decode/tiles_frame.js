// A frame as both ends keep it, in whole tiles. See src/stream/tiles/{levels,color_job}.h.

import {BAND_ROWS} from './tiles_entropy.js';

export const COLOR_SIDE = 16;
export const BLACK = 0xff000000 | 0;

/** @param {number} length @param {number} tile */
function roundedUp(length, tile) {
  return (length + tile - 1) & -tile;
}

export class KeptFrame {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.hasColor = false;
    this.hasNearness = false;

    this.levelStride = roundedUp(width, BAND_ROWS);
    this.levels = new Int32Array(0);

    /** There is a black row above the pixels, and a black tile to their left. */
    this.pixelStride = COLOR_SIDE + roundedUp(width, COLOR_SIDE);
    this.origin = this.pixelStride + COLOR_SIDE;
    this.pixels = new Int32Array(0);
  }

  /**
   * Makes room, once.
   * @param {boolean} color @param {boolean} nearness
   */
  hold(color, nearness) {
    this.hasColor = color;
    this.hasNearness = nearness;
    if (nearness && !this.levels.length)
      this.levels = new Int32Array(this.levelStride * roundedUp(this.height, BAND_ROWS));
    if (color && !this.pixels.length) {
      const rows = roundedUp(this.height, COLOR_SIDE) + 1;
      this.pixels = new Int32Array(this.pixelStride * rows).fill(BLACK);
    }
  }

  /** A copy, as RGBA. */
  color() {
    const {width, height} = this;
    const copy = new Int32Array(width * height);
    for (let y = 0, from = this.origin; y < height; ++y, from += this.pixelStride)
      copy.set(this.pixels.subarray(from, from + width), y * width);
    return new Uint8ClampedArray(copy.buffer);
  }
}

/** @typedef {{frame: KeptFrame, warp: import('./tiles_warp.js').Warp}} Reference */
