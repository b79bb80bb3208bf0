// Decodes what `stream::TileEncoder` codes.

/** @typedef {{width: number, height: number, values: Float32Array}} Nearness */

export class TileDecoder {
  /**
   * @param {Uint8Array} bytes
   * @param {{size: number[], eye: number, projection: unknown}} frame
   * @returns {Promise<{color: Uint8ClampedArray | null, nearness: Nearness | null}>}
   */
  async decode(bytes, {size: [width, height]}) {
    const inflater = new (/** @type {any} */ (globalThis)).DecompressionStream('deflate-raw');
    const stream = /** @type {any} */ (new Blob([bytes]).stream()).pipeThrough(inflater);
    const planes = new Uint8Array(await new Response(stream).arrayBuffer());
    const pixels = width * height;
    const color = planes[0] & 1 ? new Uint8ClampedArray(4 * pixels).fill(255) : null;
    const words = planes[0] & 2 ? new Uint32Array(pixels) : null;
    if (planes.length !== 1 + pixels * ((color ? 3 : 0) + (words ? 2 : 0)))
      throw new Error('The frame is corrupt.');
    let at = 1;
    if (color)
      for (let channel = 0; channel < 3; ++channel)
        for (let i = 0, last = 0; i < pixels; ++i)
          color[4 * i + channel] = last = (last + planes[at++]) & 255;
    if (words)
      for (const shift of [14, 22])
        for (let i = 0, last = 0; i < pixels; ++i)
          words[i] |= (last = (last + planes[at++]) & 255) << shift;
    return {color, nearness: words && {width, height, values: new Float32Array(words.buffer)}};
  }
}
