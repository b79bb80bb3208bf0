// A frame as a mesh, over which its picture is laid to see it from elsewhere.
//
// Each silhouette carries a rim, a quad wide, of what lies behind it. So thin things survive a
// coarse mesh, and the quads that a turn stretches across a gap hold only the far side's colours.

import {Lens} from './lens.js';
import {clamp} from './vectors.js';

/**
 * @typedef {{width: number, height: number, values: Float32Array}} Nearness
 *
 * @typedef {object} Relief
 * @property {Float32Array} vertices Each one's u, v and nearness, as for Lens.reprojectionTo().
 * @property {Uint32Array} strips Triangle strips, parted by `restart`.
 * @property {number} surfaceCount How much of `strips` is surfaces. The rest are guesses, which
 *     span gaps in depth or reach past the frame's edges, and belong behind all else.
 */

export const restart = 0xffffffff;
/** How far past its edges a frame is guessed at, as a share of its size. */
export const skirt = 0.15;
/** A quad that is this many times as deep as wide spans a gap. */
const steepest = 8;
/** In pixels of depth: the steps that coding may leave in a smooth surface. */
export const roughness = 12;

/**
 * The highest and lowest nearness in each block of cells, of those in which something shows.
 * @param {Nearness} nearness
 * @param {number} stride
 * @param {number} columns Of quads. Here too the outermost ones are the skirt's.
 * @param {number} rows
 */
function blockRanges({width, height, values}, stride, columns, rows) {
  const highs = new Float32Array(columns * rows);
  const lows = new Float32Array(columns * rows).fill(Infinity);
  for (let y = 0; y < height; ++y) {
    const rowEnd = (y + 1) * width;
    let block = (Math.floor(y / stride) + 1) * columns + 1;
    for (let cell = y * width; cell < rowEnd; ++block) {
      let high = highs[block];
      let low = lows[block];
      for (const end = Math.min(cell + stride, rowEnd); cell < end; ++cell) {
        const value = values[cell];
        if (value > high) high = value;
        if (value < low && value > 0) low = value;
      }
      highs[block] = high;
      lows[block] = low;
    }
  }
  return {highs, lows};
}

/**
 * @param {Nearness} nearness
 * @param {number} stride
 * @param {number} columns
 * @param {number} rows
 * @param {(near: number, far: number) => number} pixelsBetween
 */
function verticesOf(nearness, stride, columns, rows, pixelsBetween) {
  const {width, height, values} = nearness;
  const {highs, lows} = blockRanges(nearness, stride, columns, rows);
  const vertices = new Float32Array(3 * (columns + 1) * (rows + 1));
  /** @type {(x: number, y: number) => number} */
  const valueAt = (x, y) => values[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
  // A rim that ended in a silhouette's blurred pixels would draw them out into streaks.
  const pastTheRim = stride + 2;
  for (let row = 0, at = 0; row <= rows; ++row) {
    const j = clamp(row, 1, rows - 1);
    const y = Math.min((j - 1) * stride, height);
    for (let column = 0; column <= columns; ++column) {
      const i = clamp(column, 1, columns - 1);
      const x = Math.min((i - 1) * stride, width);
      const below = j * columns + i;
      const above = below - columns;
      let high = Math.max(highs[above - 1], highs[above], highs[below - 1], highs[below]);
      let low = Math.min(lows[above - 1], lows[above], lows[below - 1], lows[below]);
      const own = valueAt(x, y);
      for (let side = 0; side < 4 && own > 0; ++side) {
        const way = side & 1 ? pastTheRim : -pastTheRim;
        const value = side & 2 ? valueAt(x + way, y) : valueAt(x, y + way);
        if (value > high) high = value;
        if (value < low && value > 0) low = value;
      }
      vertices[at++] = x / width + skirt * (column - i);
      vertices[at++] = y / height + skirt * (row - j);
      // This is the vertex's own value on a slope, and the near side's at a step.
      const nearSide = high + low - own;
      const atStep = nearSide > own && pixelsBetween(nearSide, own) > roughness;
      vertices[at++] = own === 0 ? high : atStep ? nearSide : own;
    }
  }
  return vertices;
}

/** Joins the quads of a row that follow one another. */
class Strips {
  /**
   * @param {number} columns
   * @param {number} rows
   */
  constructor(columns, rows) {
    this.pitch = columns + 1;
    this.indices = new Uint32Array(3 * this.pitch * rows);
    this.count = 0;
    this.next = -1;
  }

  /** @param {number} corner The quad's top left vertex. */
  add(corner) {
    if (corner !== this.next) {
      this.indices[this.count++] = restart;
      this.addSide(corner);
    }
    this.addSide(this.next = corner + 1);
  }

  /** @param {number} top */
  addSide(top) {
    this.indices[this.count++] = top;
    this.indices[this.count++] = top + this.pitch;
  }
}

/**
 * @param {Nearness} nearness
 * @param {import('../protocol').Projection} projection
 * @param {import('../protocol').Size} size The frame's.
 * @param {number} quads About the most that it may have.
 * @returns {Relief}
 */
export function reliefOf(nearness, projection, size, quads) {
  const {width, height} = nearness;
  const stride = Math.ceil(Math.sqrt(width * height / quads));
  const [columns, rows] = [width, height].map(cells => Math.ceil(cells / stride) + 2);
  const lens = new Lens(projection, size);
  /** @type {(near: number, far: number) => number} The depth between two nearnesses. */
  const pixelsBetween = (near, far) =>
      (lens.depthAt(far) - lens.depthAt(near)) / lens.pixelAt(lens.depthAt(near));
  const vertices = verticesOf(nearness, stride, columns, rows, pixelsBetween);
  const gapPixels = roughness + steepest * stride * size[0] / width;

  const surfaces = new Strips(columns, rows);
  const guesses = new Strips(columns, rows);
  for (let row = 0; row < rows; ++row)
    for (let column = 0; column < columns; ++column) {
      const corner = row * (columns + 1) + column;
      const top = 3 * corner + 2;
      const bottom = top + 3 * (columns + 1);
      const low =
          Math.min(vertices[top], vertices[top + 3], vertices[bottom], vertices[bottom + 3]);
      if (low === 0) continue;
      const high =
          Math.max(vertices[top], vertices[top + 3], vertices[bottom], vertices[bottom + 3]);
      const outside = row === 0 || column === 0 || row === rows - 1 || column === columns - 1;
      (outside || pixelsBetween(high, low) > gapPixels ? guesses : surfaces).add(corner);
    }

  const strips = new Uint32Array(surfaces.count + guesses.count);
  strips.set(surfaces.indices.subarray(0, surfaces.count));
  strips.set(guesses.indices.subarray(0, guesses.count), surfaces.count);
  return {vertices, strips, surfaceCount: surfaces.count};
}
