// Decodes one connection's tiles, and shapes their reliefs, away from the page's thread.

import {reliefOf} from '../viewport/relief.js';

import {TileDecoder} from './tiles.js';

/**
 * @typedef {object} TileJob
 * @property {Uint8Array} bytes
 * @property {import('../protocol').Size} size
 * @property {number} [eye]
 * @property {import('../protocol').Projection} [projection] Without it, there is no relief.
 * @property {number} [reliefQuads]
 *
 * @typedef {object} Tiles
 * @property {Uint8ClampedArray | null} color
 * @property {import('../viewport/relief.js').Nearness | null} nearness
 * @property {import('../viewport/relief.js').Relief | null} relief
 */

const decoder = new TileDecoder();

/** @param {TileJob} job */
async function answer({bytes, size, eye, projection, reliefQuads = 0}) {
  const {color, nearness} = await decoder.decode(bytes, {size, eye});
  const relief = nearness && projection ? reliefOf(nearness, projection, size, reliefQuads) : null;
  const transfer = [];
  if (color) transfer.push(color.buffer);
  if (nearness) transfer.push(nearness.values.buffer);
  if (relief) transfer.push(relief.vertices.buffer, relief.strips.buffer);
  postMessage({color, nearness, relief}, {transfer});
}

let last = Promise.resolve();
onmessage = ({data}) => {
  last = last.then(() => answer(data)).catch(error => postMessage(new Error(error.message)));
};
