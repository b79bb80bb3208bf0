/** @typedef {import('../protocol').Parcel} Parcel */

const chunkHeadBytes = 12;

/**
 * @param {Uint8Array} bytes
 * @returns {Parcel}
 */
function unpacked(bytes) {
  let end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  /** @type {Parcel['header']} */
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)));
  const parts = header.parts.map(part => bytes.subarray(end, end += part.bytes));
  if (end !== bytes.length) throw new Error('A parcel is not as long as its parts.');
  return {header, parts};
}

/** Puts one connection's parcels together from their chunks. */
export class Parcels {
  constructor() {
    /** @type {Map<number, Uint8Array>} */
    this.unfinished = new Map();
  }

  /**
   * @param {ArrayBuffer} chunk
   * @returns {Parcel | null} The parcel that it completes.
   */
  add(chunk) {
    const head = new DataView(chunk);
    const [number, length, offset] = [0, 4, 8].map(at => head.getUint32(at, true));
    const bytes = new Uint8Array(chunk, chunkHeadBytes);
    if (bytes.length === length) return unpacked(bytes);
    const whole = this.unfinished.get(number) || new Uint8Array(length);
    whole.set(bytes, offset);
    if (offset + bytes.length < length) {
      this.unfinished.set(number, whole);
      return null;
    }
    this.drop(number);
    return unpacked(whole);
  }

  /** @param {number} number */
  drop(number) {
    this.unfinished.delete(number);
  }
}
