// Decodes what `stream::TileEncoder` codes. See docs/tiles.md.

import {decodeColor} from './tiles_color.js';
import {need, SymbolReader} from './tiles_entropy.js';
import {KeptFrame} from './tiles_frame.js';
import {decodeNearness, NEARNESS_CONTEXTS} from './tiles_nearness.js';
import {Warp} from './tiles_warp.js';

/** @typedef {{width: number, height: number, values: Float32Array}} Nearness */

const HAS_COLOR = 1, HAS_NEARNESS = 2, IS_KEPT = 4, IS_PREDICTED = 8, FROM_OTHER_EYE = 16;
const HEADER_BYTES = 10, WARP_BYTES = 64, CHECKSUM_BYTES = 4;

/** @param {Uint8Array} bytes */
function adler32(bytes) {
  let low = 1, high = 0;
  // The sums of so many bytes stay below 2^30.
  for (let at = 0; at < bytes.length; low %= 65521, high %= 65521)
    for (const end = Math.min(at + 2048, bytes.length); at < end; ++at) high += low += bytes[at];
  return high << 16 | low;
}

/** Decodes the frames of one encoder, in their order. */
export class TileDecoder {
  constructor() {
    this.reader = new SymbolReader(NEARNESS_CONTEXTS);
    /** Each eye's last frame. */
    this.kept = [new KeptFrame(0, 0), new KeptFrame(0, 0)];
    this.framesKept = 0;
    this.spare = new KeptFrame(0, 0);
  }

  /**
   * Rejects what is cut short, corrupt or out of order, and then stays as it was.
   * @param {Uint8Array} bytes
   * @param {{size: readonly number[], eye?: number, projection?: unknown}} header
   * @returns {Promise<{color: Uint8ClampedArray | null, nearness: Nearness | null}>}
   */
  async decode(bytes, {size: [width, height], eye = 0}) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const end = bytes.length - CHECKSUM_BYTES;
    need(
        end >= HEADER_BYTES && adler32(bytes.subarray(0, end)) === view.getInt32(end, true),
        'it is cut short or corrupt');
    need(
        view.getUint16(2, true) === width && view.getUint16(4, true) === height,
        'it has another size');
    const [flags, number] = bytes;

    let reference = null;
    if (flags & IS_PREDICTED) {
      const before = this.kept[flags & FROM_OTHER_EYE ? 1 - eye : eye];
      need(before.width && number === this.framesKept, 'the frame it is predicted from is missing');
      const rows =
          Float32Array.from({length: 16}, (_, i) => view.getFloat32(HEADER_BYTES + 4 * i, true));
      reference = {frame: before, warp: new Warp(rows, before)};
    }
    if (this.spare.width !== width || this.spare.height !== height)
      this.spare = new KeptFrame(width, height);
    const {reader, spare: frame} = this;
    frame.hold(!!(flags & HAS_COLOR), !!(flags & HAS_NEARNESS));

    reader.open(bytes, HEADER_BYTES + (reference ? WARP_BYTES : 0));
    const values =
        frame.hasNearness && decodeNearness(reader, frame, view.getFloat32(6, true), reference);
    if (frame.hasColor) decodeColor(reader, frame, reference);
    need(reader.at === end, 'it has the wrong length');

    if (flags & IS_KEPT) {
      this.spare = this.kept[eye];
      this.kept[eye] = frame;
      this.framesKept = (number + 1) & 255;
    }
    return {
      color: frame.hasColor ? frame.color() : null,
      nearness: values ? {width, height, values} : null
    };
  }
}
