// Repeats src/stream/tiles/warp.h, rounding after each operation as that does.

export const SUBPIXEL_BITS = 4;
export const SUBPIXELS = 1 << SUBPIXEL_BITS;

/**
 * @param {Float32Array} rows @param {number} i
 * @param {number} x @param {number} y @param {number} level
 */
function row(rows, i, x, y, level) {
  const along = Math.fround(Math.fround(rows[i + 1] * y) + rows[i + 3]);
  const flat = Math.fround(Math.fround(rows[i] * x) + along);
  return Math.fround(flat + Math.fround(rows[i + 2] * level));
}

/** @param {number} place @param {number} last */
function within(place, last) {
  return place > 0 ? (place < last ? place | 0 : last) : 0;
}

/** Finds in a reference what a frame shows at a pixel and a level. */
export class Warp {
  /** @param {Float32Array} rows @param {{width: number, height: number}} reference */
  constructor(rows, {width, height}) {
    this.rows = rows;
    this.lastX = (width - 1) * SUBPIXELS - 1;
    this.lastY = (height - 1) * SUBPIXELS - 1;
    /** Where `find` found it, in subpixels. */
    this.x = 0;
    this.y = 0;
  }

  /** @param {number} x @param {number} y @param {number} level */
  find(x, y, level) {
    const {rows} = this;
    const scale = Math.fround(1 / row(rows, 12, x, y, level));
    this.x = within(Math.fround(row(rows, 0, x, y, level) * scale), this.lastX);
    this.y = within(Math.fround(row(rows, 4, x, y, level) * scale), this.lastY);
  }

  /**
   * The level that it has there.
   * @param {number} x @param {number} y @param {number} level
   */
  levelOf(x, y, level) {
    const scale = Math.fround(1 / row(this.rows, 12, x, y, level));
    return Math.fround(row(this.rows, 8, x, y, level) * scale);
  }
}
