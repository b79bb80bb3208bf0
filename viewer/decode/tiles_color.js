// Mirrors src/stream/tiles/color.kernel.cpp. See docs/tiles.md.

import {BAND_ROWS, need, unzigzag} from './tiles_entropy.js';
import {BLACK, COLOR_SIDE} from './tiles_frame.js';
import {SUBPIXEL_BITS, SUBPIXELS} from './tiles_warp.js';

/** @typedef {import('./tiles_entropy.js').SymbolReader} SymbolReader */
/** @typedef {import('./tiles_frame.js').KeptFrame} KeptFrame */
/** @typedef {import('./tiles_frame.js').Reference} Reference */

const SIDE = COLOR_SIDE;
/** Of a tile with the pixels left of it and above it. */
const ROW = SIDE + 1;
const RED_AND_BLUE = 0xff00ff, GREEN = 0xff00;

const UNCHANGED = 0, SOLID = 1, SPATIAL = 2, REPROJECTED = 3, MODES = 4;
const NEAR_VALUES = 15, ESCAPE = NEAR_VALUES * NEAR_VALUES;

const GREEN_CLASSES = 16, CHROMA_CLASSES = 7, GREEN_LEANS = 7;
const MODE_CONTEXTS = 0;
const ESCAPE_CONTEXTS = MODE_CONTEXTS + MODES;
const GREEN_CONTEXTS = ESCAPE_CONTEXTS + 2;
const CHROMA_CONTEXTS = GREEN_CONTEXTS + GREEN_CLASSES;
const COLOR_CONTEXTS = CHROMA_CONTEXTS + CHROMA_CLASSES * GREEN_LEANS;

/** @param {number} value @param {number} bits */
function roughLog(value, bits) {
  const whole = 31 - Math.clz32(value);
  return ((whole - 1) << bits) + ((value << bits) >> whole);
}

/** @param {number} length @param {(index: number) => number} entry */
function table(length, entry) {
  return Int32Array.from({length}, (_, index) => entry(index));
}

/**
 * Red and blue in their places, and in green's the sum of their sizes.
 * @param {number} redSymbol @param {number} blueSymbol
 */
function chromaOf(redSymbol, blueSymbol) {
  const red = unzigzag(redSymbol), blue = unzigzag(blueSymbol);
  return (red & 255) | Math.min(Math.abs(red) + Math.abs(blue), 255) << 8 | (blue & 255) << 16;
}

const GREEN_CONTEXT =
    table(257, sum => GREEN_CONTEXTS + Math.min(roughLog(sum + 1, 1), GREEN_CLASSES - 1));
const CHROMA_CONTEXT = table(
    511, sum => CHROMA_CONTEXTS + GREEN_LEANS * Math.min(roughLog(sum + 1, 0), CHROMA_CLASSES - 1));
const LEAN = table(
    256,
    symbol => 2 * Math.min(roughLog(((symbol + 1) >> 1) + 1, 0), GREEN_LEANS >> 1) - (symbol & 1));
const CHROMA =
    table(256, symbol => chromaOf(Math.floor(symbol / NEAR_VALUES), symbol % NEAR_VALUES));
const GREY = table(256, symbol => (unzigzag(symbol) & 255) * 0x10101);

/**
 * Adds each byte to its like.
 * @param {number} a @param {number} b
 */
function addBytes(a, b) {
  return ((a & 0x7f7f7f) + (b & 0x7f7f7f)) ^ ((a ^ b) & 0x808080);
}

/**
 * Each byte less its like, plus 128.
 * @param {number} a @param {number} b
 */
function change(a, b) {
  return (((a & 0xffffff) | 0x808080) - (b & 0x7f7f7f)) ^ ((a ^ b) & 0x808080);
}

/**
 * @param {number} channels @param {number} right @param {number} down
 * @param {number} a @param {number} b @param {number} c @param {number} d
 */
function blend(channels, right, down, a, b, c, d) {
  const upper = Math.imul(a & channels, SUBPIXELS - right) + Math.imul(b & channels, right);
  const lower = Math.imul(c & channels, SUBPIXELS - right) + Math.imul(d & channels, right);
  return (Math.imul(upper, SUBPIXELS - down) + Math.imul(lower, down) + (0x808080 & channels)) >>
      8 &
      channels;
}

/**
 * Fills `seen` with what the reference shows for a tile and the pixels left of it and above it.
 * @param {KeptFrame} frame @param {Reference} reference
 * @param {number} left @param {number} top @param {Int32Array} seen
 */
function reproject({hasNearness, levels, levelStride}, {frame: before, warp}, left, top, seen) {
  const {pixels, pixelStride, origin, width, height} = before;
  for (let y = top - 1, to = 0; y < top + SIDE; ++y) {
    for (let x = left - 1; x < left + SIDE; ++x, ++to) {
      const level = hasNearness ? levels[y * levelStride + x] : 0;
      if (level === 0) {
        seen[to] = pixels[origin + Math.min(y, height - 2) * pixelStride + Math.min(x, width - 2)];
        continue;
      }
      warp.find(x, y, level);
      const right = warp.x & (SUBPIXELS - 1), down = warp.y & (SUBPIXELS - 1);
      const at = origin + (warp.y >> SUBPIXEL_BITS) * pixelStride + (warp.x >> SUBPIXEL_BITS);
      const a = pixels[at], b = pixels[at + 1];
      const c = pixels[at + pixelStride], d = pixels[at + pixelStride + 1];
      seen[to] =
          blend(RED_AND_BLUE, right, down, a, b, c, d) | blend(GREEN, right, down, a, b, c, d);
    }
  }
}

/**
 * @param {SymbolReader} reader @param {KeptFrame} frame @param {number} first
 * @param {Int32Array} above The sizes of the last row of residuals: green, and above it chroma.
 * @param {Int32Array} seen @param {boolean} reprojected
 */
function decodeTile(reader, {pixels, pixelStride}, first, above, seen, reprojected) {
  for (let y = 0, row = first; y < SIDE; ++y, row += pixelStride) {
    let west = pixels[row - 1], northWest = pixels[row - 1 - pixelStride], sizes = above[0];
    for (let x = 0; x < SIDE; ++x) {
      const north = pixels[row + x - pixelStride];
      let expected;
      if (reprojected) {
        const at = (y + 1) * ROW + x + 1;
        const a = change(west, seen[at - 1]), b = change(north, seen[at - ROW]);
        expected = addBytes(seen[at], ((a & b) + (((a ^ b) & 0xfefefe) >> 1)) ^ 0x808080);
      } else {
        expected = addBytes(west, change(north, northWest) ^ 0x808080);
      }

      sizes += above[x];
      const greenSymbol = reader.read(GREEN_CONTEXT[sizes & 0xffff]);
      const both = reader.read(CHROMA_CONTEXT[sizes >> 16] + LEAN[greenSymbol]);
      const chroma = both === ESCAPE ? readEscape(reader) : CHROMA[both];
      above[x] = sizes = (greenSymbol + 1) >> 1 | (chroma & GREEN) << 8;

      const residual = addBytes(GREY[greenSymbol], chroma & RED_AND_BLUE);
      pixels[row + x] = west = addBytes(expected, residual) | BLACK;
      northWest = north;
    }
  }
}

/** @param {SymbolReader} reader */
function readEscape(reader) {
  return chromaOf(reader.read(ESCAPE_CONTEXTS), reader.read(ESCAPE_CONTEXTS + 1));
}

/** @param {KeptFrame} frame @param {number} first @param {number} color */
function fillTile({pixels, pixelStride}, first, color) {
  for (let y = 0, row = first; y < SIDE; ++y, row += pixelStride)
    for (let i = row; i < row + SIDE; ++i) pixels[i] = color;
}

/** @param {KeptFrame} frame @param {number} first @param {Int32Array} before */
function copyTile({pixels, pixelStride}, first, before) {
  for (let y = 0, row = first; y < SIDE; ++y, row += pixelStride)
    for (let i = row; i < row + SIDE; ++i) pixels[i] = before[i];
}

/**
 * Fills the frame's pixels. Its levels are decoded already.
 * @param {SymbolReader} reader @param {KeptFrame} frame @param {Reference | null} reference
 */
export function decodeColor(reader, frame, reference) {
  const {width, height, pixels, pixelStride, origin} = frame;
  const above = new Int32Array(SIDE), seen = new Int32Array(ROW * ROW);
  reader.readStatistics(COLOR_CONTEXTS);
  for (let band = 0; band < height; band += BAND_ROWS) {
    reader.beginBand();
    above.fill(0);
    let mode = UNCHANGED;
    for (let top = band; top < Math.min(band + BAND_ROWS, height); top += SIDE) {
      for (let left = 0; left < width; left += SIDE) {
        const first = origin + top * pixelStride + left;
        mode = reader.read(MODE_CONTEXTS + mode);
        need(
            mode === SOLID || mode === SPATIAL || (mode < MODES && reference), 'a tile is corrupt');
        if (mode === SOLID) fillTile(frame, first, pixels[first - (left ? 1 : pixelStride)]);
        if (mode === UNCHANGED && reference) copyTile(frame, first, reference.frame.pixels);
        if (mode === REPROJECTED && reference) reproject(frame, reference, left, top, seen);
        if (mode >= SPATIAL) decodeTile(reader, frame, first, above, seen, mode === REPROJECTED);
      }
    }
    reader.endBand();
  }
}
