// Reads what src/stream/tiles/entropy.cpp writes. See docs/tiles.md.

const SHARE_BITS = 12;
const ALL_SHARES = 1 << SHARE_BITS;
const LEAST_STATE = 1 << 15;

/** Rows that have a stream of their own. */
export const BAND_ROWS = 64;

/** @param {unknown} condition @param {string} fault */
export function need(condition, fault) {
  if (!condition) throw new Error(`A frame cannot be decoded: ${fault}.`);
}

/**
 * 0, 1, 2, 3 and so on become 0, -1, 1, -2.
 * @param {number} symbol
 */
export function unzigzag(symbol) {
  return (symbol >> 1) ^ -(symbol & 1);
}

/** Symbols from two rANS states that take turns. */
export class SymbolReader {
  /** @param {number} contexts The most that will be used. */
  constructor(contexts) {
    this.bytes = new Uint8Array(0);
    /** Both states, and the place in `bytes`. An array keeps them integers. */
    this.registers = new Int32Array(3);
    this.symbolOfShare = new Uint8Array(contexts << SHARE_BITS);
    /** For each context and symbol: its first share, and above that how many it has. */
    this.shares = new Int32Array(contexts << 8);
    this.weights = new Float64Array(256);
  }

  /** @param {Uint8Array} bytes @param {number} at */
  open(bytes, at) {
    this.bytes = bytes;
    this.registers[2] = at;
  }

  get at() {
    return this.registers[2];
  }

  /** @param {number} contexts */
  readStatistics(contexts) {
    const {bytes, weights} = this;
    let place = 8 * this.at;
    const bit = () => (bytes[place >>> 3] >> (7 - (place++ & 7))) & 1;
    const number = () => {
      let length = 0;
      while (!bit()) need(++length < 17, 'a number is too long');
      let code = 1;
      while (length-- > 0) code = 2 * code + bit();
      return code - 1;
    };
    for (let context = 0; context < contexts; ++context) {
      const length = number();
      need(length <= 256, 'there are too many symbols');
      let total = 0, spare = ALL_SHARES;
      for (let symbol = 0; symbol < length; ++symbol) {
        total += weights[symbol] = number() ** 2;
        if (weights[symbol]) --spare;
      }
      const table = context << SHARE_BITS;
      for (let symbol = 0, sum = 0, seen = 0, first = 0; symbol < length; ++symbol) {
        if (!weights[symbol]) continue;
        sum += weights[symbol];
        const end = ++seen + Math.floor(sum * spare / total);
        this.shares[context << 8 | symbol] = (end - first) << 16 | first;
        this.symbolOfShare.fill(symbol, table + first, table + end);
        first = end;
      }
    }
    this.registers[2] = Math.ceil(place / 8);
  }

  beginBand() {
    const {bytes, registers} = this;
    for (let i = 0; i < 2; ++i, registers[2] += 4) {
      const at = registers[2];
      registers[i] = bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24;
    }
  }

  endBand() {
    const {registers} = this;
    need(registers[0] === LEAST_STATE && registers[1] === LEAST_STATE, 'a band is corrupt');
  }

  /** @param {number} context */
  read(context) {
    const {registers} = this;
    let state = registers[0];
    const share = state & (ALL_SHARES - 1);
    const symbol = this.symbolOfShare[context << SHARE_BITS | share];
    const entry = this.shares[context << 8 | symbol];
    state = (Math.imul(entry >> 16, state >> SHARE_BITS) + share - (entry & 0xffff)) | 0;
    if (state < LEAST_STATE) {
      const at = registers[2];
      state = state << 16 | this.bytes[at] | this.bytes[at + 1] << 8;
      registers[2] = at + 2;
    }
    registers[0] = registers[1];
    registers[1] = state;
    return symbol;
  }
}
