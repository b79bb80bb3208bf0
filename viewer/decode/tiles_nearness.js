// Mirrors src/stream/tiles/{nearness,cell_tree}.cpp. See docs/tiles.md.

import {BAND_ROWS, need, unzigzag} from './tiles_entropy.js';
import {SUBPIXEL_BITS, SUBPIXELS} from './tiles_warp.js';

/** @typedef {import('./tiles_entropy.js').SymbolReader} SymbolReader */
/** @typedef {import('./tiles_frame.js').KeptFrame} KeptFrame */
/** @typedef {import('./tiles_frame.js').Reference} Reference */

const SIDE = BAND_ROWS;
/** The lattice holds a tile, and the points just right of it and below it. */
const ROW = SIDE + 1;
const UNKNOWN = -1;
const TOP_LEVEL = (1 << 19) - 1;
const TOLERANCE = 7;

const EMPTY = 0, UNCHANGED = 1, TREE = 2, HINTED_TREE = 3, MODES = 4;
const NONE = 0, FLAT = 1, SLOPED = 2, OUTLINE = 3, STEEP = 4, RELIEFS = 5;
const NOTHING = 0, SPELLED_OUT = 1, FIRST_RESIDUAL = 2;

const OPINIONS = 3, EDGE_CONTEXTS = OPINIONS + 4;
const CONTEXTS_OF_POINTS = OUTLINE + 2 * EDGE_CONTEXTS;
const SIZE_CLASSES = 4;
const BYTE_CONTEXTS = 0;
const CORNER_CONTEXTS = BYTE_CONTEXTS + 3;
const SPLIT_CONTEXTS = CORNER_CONTEXTS + 2;
const POINT_CONTEXTS = SPLIT_CONTEXTS + SIZE_CLASSES * RELIEFS * 3;
const MODE_CONTEXTS = POINT_CONTEXTS + SIZE_CLASSES * CONTEXTS_OF_POINTS;
export const NEARNESS_CONTEXTS = MODE_CONTEXTS + MODES;

/** @param {number} size */
function sizeClass(size) {
  return Math.min(31 - Math.clz32(size), SIZE_CLASSES) - 1;
}

/** @param {number} size @param {number} high @param {number} low */
function reliefOf(size, high, low) {
  if (low === 0) return high === 0 ? NONE : OUTLINE;
  if (high - low > 30 + 2 * size) return STEEP;
  return high - low > 15 ? SLOPED : FLAT;
}

/** @param {number} point @param {number} a @param {number} b */
function strays(point, a, b) {
  if (point === UNKNOWN) return 0;
  return Math.abs(2 * point - a - b) > 2 * TOLERANCE ? 2 : 1;
}

/** Decodes a band's quadtrees, from the left. */
class CellTree {
  /** @param {SymbolReader} reader @param {number} top */
  constructor(reader, top) {
    this.reader = reader;
    this.top = top;
    this.left = 0;
    /** @type {Reference | null} */
    this.hints = null;
    this.lattice = new Int32Array(ROW * ROW);
    this.lastCorner = 0;
  }

  /** @param {number} left @param {boolean} joined @param {Reference | null} hints */
  decode(left, joined, hints) {
    const {lattice} = this;
    this.left = left;
    this.hints = hints;
    const shared = new Int32Array(ROW);
    for (let y = 0; y < ROW; ++y) shared[y] = joined ? lattice[y * ROW + SIDE] : UNKNOWN;
    lattice.fill(UNKNOWN);
    for (let y = 0; y < ROW; ++y) lattice[y * ROW] = shared[y];

    const a = this.corner(0, this.lastCorner);
    const b = this.corner(SIDE, a), c = this.corner(SIDE * ROW, a);
    this.corner(SIDE * ROW + SIDE, a && b && c ? b + c - a : c);
    this.cell(0, 0, SIDE);
  }

  /** @param {number} at @param {number} guess */
  corner(at, guess) {
    const {lattice} = this;
    if (lattice[at] === UNKNOWN) {
      const symbol = this.reader.read(CORNER_CONTEXTS + (guess ? 0 : 1));
      lattice[at] = this.level(symbol, SIDE, guess || this.lastCorner);
      this.lastCorner = lattice[at] || this.lastCorner;
    }
    return lattice[at];
  }

  /** @param {number} x @param {number} y @param {number} size */
  cell(x, y, size) {
    const {lattice} = this;
    const half = size >> 1, at = y * ROW + x;
    const a = lattice[at], b = lattice[at + size];
    const c = lattice[at + size * ROW], d = lattice[at + size * ROW + size];
    const top = lattice[at + half], left = lattice[at + half * ROW];
    const high = Math.max(a, b, c, d), low = Math.min(a, b, c, d);

    const relief = reliefOf(size, high, low);
    if (relief !== OUTLINE) {
      const neighbours = Math.max(strays(top, a, b), strays(left, a, c));
      if (!this.reader.read(SPLIT_CONTEXTS + (sizeClass(size) * RELIEFS + relief) * 3 + neighbours))
        return fillBetween(lattice, at, size, a, b, c, d);
    }

    const middle = (a + b + c + d + 2) >> 2;
    const bulge =
        (top === UNKNOWN ? 0 : 2 * top - a - b) + (left === UNKNOWN ? 0 : 2 * left - a - c);
    const centre = this.point(x + half, y + half, size, high, low, middle, middle + (bulge >> 2));
    this.between(x + half, y, size, a, b, centre, y ? lattice[at - half * ROW + half] : UNKNOWN);
    this.between(x, y + half, size, a, c, centre, x ? lattice[at + half * ROW - half] : UNKNOWN);
    if (size === 2) return;
    this.between(x + size, y + half, size, b, d, centre, UNKNOWN);
    this.between(x + half, y + size, size, c, d, centre, UNKNOWN);
    for (let quarter = 0; quarter < 4; ++quarter)
      this.cell(x + (quarter & 1) * half, y + (quarter >> 1) * half, half);
  }

  /**
   * @param {number} x @param {number} y @param {number} size
   * @param {number} a @param {number} b @param {number} centre @param {number} outer
   */
  between(x, y, size, a, b, centre, outer) {
    if (this.lattice[y * ROW + x] !== UNKNOWN) return;
    const middle = (a + b + 1) >> 1;
    const opinion = (centre + (outer === UNKNOWN ? middle : outer)) >> 1;
    this.point(x, y, size, Math.max(a, b), Math.min(a, b), middle, opinion);
  }

  /**
   * @param {number} x @param {number} y @param {number} size
   * @param {number} high @param {number} low @param {number} middle @param {number} opinion
   */
  point(x, y, size, high, low, middle, opinion) {
    const relief = reliefOf(size, high, low);
    let context = POINT_CONTEXTS + sizeClass(size) * CONTEXTS_OF_POINTS;
    if (relief < OUTLINE) {
      context += relief;
    } else {
      context += OUTLINE + (relief - OUTLINE) * EDGE_CONTEXTS;
      context += this.hints ?
          OPINIONS + hint(this.hints, this.left + x, this.top + y, high, low) :
          +(8 * opinion > 3 * high + 5 * low) + +(8 * opinion > 5 * high + 3 * low);
    }
    let symbol = this.reader.read(context);
    let from = relief === NONE ? this.lastCorner : relief === OUTLINE ? high : middle;
    if (relief === STEEP && symbol >= FIRST_RESIDUAL) {
      const base = (symbol - FIRST_RESIDUAL) % 3;
      symbol = FIRST_RESIDUAL + ((symbol - FIRST_RESIDUAL) / 3 | 0);
      if (base) from = base === 1 ? high : low;
    }
    return this.lattice[y * ROW + x] = this.level(symbol, size, from);
  }

  /** @param {number} symbol @param {number} size @param {number} from */
  level(symbol, size, from) {
    if (symbol === NOTHING) return 0;
    let level = 0;
    if (symbol === SPELLED_OUT)
      for (let i = 0; i < 3; ++i) level |= this.reader.read(BYTE_CONTEXTS + i) << 8 * i;
    else
      level = from + unzigzag(symbol - FIRST_RESIDUAL) * (size > 8 ? 11 : 2 * TOLERANCE + 1);
    return Math.min(Math.max(level, 1), TOP_LEVEL);
  }
}

/**
 * @param {Int32Array} lattice @param {number} at @param {number} size
 * @param {number} a @param {number} b @param {number} c @param {number} d
 */
function fillBetween(lattice, at, size, a, b, c, d) {
  const bits = 31 - Math.clz32(size), shift = 2 * bits;
  let first = (a << shift) + (1 << (shift - 1)) | 0, slope = (b - a) << bits;
  for (let y = 0; y < size; ++y, at += ROW) {
    for (let i = at, end = at + size, sum = first; i < end; ++i, sum = sum + slope | 0)
      lattice[i] = sum >> shift;
    first = first + ((c - a) << bits) | 0;
    slope = slope + d - c - b + a | 0;
  }
}

/**
 * From 0 to 3: how much of the nearer side the reference shows where that would have been.
 * @param {Reference} reference
 * @param {number} x @param {number} y @param {number} high @param {number} low
 */
function hint({frame: {levels, levelStride}, warp}, x, y, high, low) {
  warp.find(x, y, high);
  const divide = Math.fround(warp.levelOf(x, y, high) - ((high - low) >> 1));
  const right = warp.x & (SUBPIXELS - 1), down = warp.y & (SUBPIXELS - 1);
  let at = (warp.y >> SUBPIXEL_BITS) * levelStride + (warp.x >> SUBPIXEL_BITS), cover = 0;
  for (let row = 0; row < 2; ++row, at += levelStride) {
    const along = +(levels[at] > divide) * (SUBPIXELS - right) + +(levels[at + 1] > divide) * right;
    cover += along * (row ? down : SUBPIXELS - down);
  }
  return +(cover > 40) + +(cover > 128) + +(cover > 216);
}

/**
 * Puts a tile into the frame, and its part of the nearness into `values`.
 * @param {Int32Array} source @param {number} from @param {number} stride
 * @param {KeptFrame} frame @param {number} left @param {number} top
 * @param {number} unit @param {Float32Array} values
 */
function placeTile(source, from, stride, frame, left, top, unit, values) {
  const {levels, levelStride, width, height} = frame;
  for (let y = top; y < top + SIDE; ++y, from += stride) {
    const to = y * levelStride + left, out = y * width + left;
    const shown = y < height ? Math.min(SIDE, width - left) : 0;
    for (let x = 0; x < shown; ++x) values[out + x] = (levels[to + x] = source[from + x]) * unit;
    for (let x = shown; x < SIDE; ++x) levels[to + x] = source[from + x];
  }
}

/**
 * Fills the frame's levels, and returns its nearness.
 * @param {SymbolReader} reader @param {KeptFrame} frame @param {number} unit
 * @param {Reference | null} reference
 */
export function decodeNearness(reader, frame, unit, reference) {
  const {width, height, levels, levelStride} = frame;
  const values = new Float32Array(width * height);
  reader.readStatistics(NEARNESS_CONTEXTS);
  levels.fill(0);
  for (let top = 0; top < height; top += SIDE) {
    reader.beginBand();
    const tree = new CellTree(reader, top);
    for (let left = 0, mode = EMPTY; left < width; left += SIDE) {
      const joined = mode >= TREE;
      mode = reader.read(MODE_CONTEXTS + mode);
      need(mode === EMPTY || mode === TREE || (mode < MODES && reference), 'a tile is corrupt');
      if (mode >= TREE) {
        tree.decode(left, joined, mode === HINTED_TREE ? reference : null);
        placeTile(tree.lattice, 0, ROW, frame, left, top, unit, values);
      } else if (mode === UNCHANGED && reference) {
        const before = reference.frame.levels;
        placeTile(before, top * levelStride + left, levelStride, frame, left, top, unit, values);
      }
    }
    reader.endBand();
  }
  return values;
}
