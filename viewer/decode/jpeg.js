// Colour in motion as JPEG tiles. The format is in docs/streams.md.

const FRAME_HEADER = 4;
const TILE_HEADER = 8;

/**
 * @param {Uint8Array} bytes
 * @returns {{left: number, top: number, jpeg: Blob}[]}
 */
function splitTiles(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const tiles = [];
  for (let at = FRAME_HEADER; at !== bytes.length;) {
    const begin = at + TILE_HEADER;
    const end = begin > bytes.length ? Infinity : begin + view.getUint32(at + 4, true);
    if (end > bytes.length) throw new Error('A JPEG frame is cut short.');
    tiles.push({
      left: view.getUint16(at, true),
      top: view.getUint16(at + 2, true),
      jpeg: new Blob([bytes.subarray(begin, end)], {type: 'image/jpeg'}),
    });
    at = end;
  }
  return tiles;
}

/** Keeps the picture, since a frame holds only the tiles that have changed. */
export class JpegDecoder {
  constructor() {
    // The DOM types of TypeScript 4.8 have no OffscreenCanvas, whose 2D interface is the same.
    /** @type {HTMLCanvasElement} */
    this.canvas = new (/** @type {any} */ (self).OffscreenCanvas)(1, 1);
  }

  /**
   * One frame at a time, in order. The caller closes the result.
   * @param {Uint8Array} bytes
   * @param {readonly number[]} size
   * @returns {Promise<ImageBitmap>}
   */
  async decode(bytes, size) {
    const tiles = splitTiles(bytes);
    const images = await Promise.all(
        tiles.map(({jpeg}) => createImageBitmap(jpeg, {colorSpaceConversion: 'none'})));
    const canvas = this.canvas;
    const context =
        /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', {alpha: false}));
    const [red, green, blue, afresh] = bytes;
    if (afresh) {
      [canvas.width, canvas.height] = size;
      context.fillStyle = `rgb(${red}, ${green}, ${blue})`;
      context.fillRect(0, 0, canvas.width, canvas.height);
    }
    images.forEach((image, i) => {
      context.drawImage(image, tiles[i].left, tiles[i].top);
      image.close();
    });
    return createImageBitmap(canvas);
  }
}
