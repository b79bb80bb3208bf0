import {canDecodeH264, H264Decoder} from './h264.js';
import {JpegDecoder} from './jpeg.js';
import {TileWorker} from './tile_client.js';

/** @typedef {import('../protocol').FrameHeader} FrameHeader */
/** @typedef {import('../protocol').FullCamera} Camera */
/** @typedef {import('../protocol').Part} Part */
/** @typedef {import('./tile_worker.js').Tiles} Tiles */

/**
 * @typedef {ImageBitmap | ImageData | VideoFrame} Picture
 * @typedef {{picture: Picture, nearness: Tiles['nearness'], relief: Tiles['relief']}} Eye
 * @typedef {{picture: ImageBitmap, left: number, top: number, onlyFor: Camera | null}} Sticker
 * @typedef {{header: FrameHeader, eyes: Eye[], decodeMs: number}} Frame
 *
 * @typedef {object} Audience Whoever gets a frame or stickers must release() them.
 * @property {(frame: Frame) => void} onFrame
 * @property {(stickers: Sticker[]) => void} onStickers They replace all earlier ones.
 * @property {() => void} onSkipped A frame was lost, and another is needed.
 * @property {(text: string) => void} onProblem
 */

/** @param {{picture?: Picture | null}[]} holders */
export function release(holders) {
  for (const {picture} of holders)
    if (picture && 'close' in picture) picture.close();
}

/** The decoders of one connection, which remember its earlier frames. */
class Decoders {
  /** @param {number} reliefQuads */
  constructor(reliefQuads) {
    this.reliefQuads = reliefQuads;
    this.tiles = new TileWorker();
    this.jpeg = new JpegDecoder();
    /** @type {H264Decoder | null} */
    this.h264 = new H264Decoder();
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
  }

  /**
   * @param {FrameHeader} header
   * @param {Part} part
   * @param {Uint8Array} bytes
   * @returns {Promise<Partial<Eye>>} Without a picture if H.264 has failed.
   */
  async decode({size, projections}, {kind, eye = 0}, bytes) {
    if (kind === 'tiles') {
      const {color, ...depth} = await this.tiles.decode({
        bytes: bytes.slice(),
        size,
        eye,
        projection: projections[eye],
        reliefQuads: this.reliefQuads
      });
      return color ? {picture: new ImageData(color, ...size), ...depth} : depth;
    }
    if (kind === 'jpeg') return {picture: await this.jpeg.decode(bytes, size)};
    if (kind === 'h264') return this.decodeH264(bytes, size);
    const png = new Blob([bytes], {type: 'image/png'});
    return {
      picture:
          await createImageBitmap(png, {premultiplyAlpha: 'none', colorSpaceConversion: 'none'})
    };
  }

  /**
   * @param {Uint8Array} bytes
   * @param {import('../protocol').Size} size
   */
  async decodeH264(bytes, size) {
    try {
      return this.h264 ? {picture: await this.h264.decode(bytes, size)} : {};
    } catch (error) {
      console.warn('H.264 failed, so JPEG takes its place.', error);
      this.closeH264();
      return {};
    }
  }

  closeH264() {
    if (this.h264) this.h264.close();
    this.h264 = null;
  }

  close() {
    this.tiles.close(new Error('The connection was lost.'));
    this.closeH264();
  }
}

/** Decodes every frame that a connection brings, in order. */
export class FrameStream {
  /**
   * @param {import('../link/connection.js').Connection} connection
   * @param {number} reliefQuads
   * @param {Audience} audience
   */
  constructor(connection, reliefQuads, audience) {
    this.connection = connection;
    this.audience = audience;
    /** @type {Decoders | null} */
    this.decoders = null;
    connection.on('link', link => {
      if (this.decoders) this.decoders.close();
      this.decoders = link === 'open' ? new Decoders(reliefQuads) : null;
    });
    connection.on('frame', parcel => {
      const decoders = /** @type {Decoders} */ (this.decoders);
      decoders.queue = decoders.queue.then(() => this.decode(decoders, parcel));
    });
    canDecodeH264().then(h264 => connection.settings({h264}));
  }

  /**
   * @private
   * @param {Decoders} decoders
   * @param {import('../protocol').Parcel<FrameHeader>} parcel
   */
  async decode(decoders, {header, parts}) {
    const start = performance.now();
    let failure = '';
    const pieces = await Promise.all(header.parts.map(
        (part, index) => decoders.decode(header, part, parts[index]).catch(error => {
          failure = `A frame could not be decoded. ${error.message}`;
          return {};
        })));
    if (decoders !== this.decoders) return release(pieces);
    if (failure) {
      release(pieces);
      this.audience.onProblem(failure);
      // Later frames may be predicted from this one.
      return this.connection.restart();
    }
    const decodeMs = performance.now() - start;
    this.connection.send({type: 'shown', frame: header.frame, decode_ms: decodeMs});
    if (!decoders.h264 && this.connection.chosenSettings.h264)
      this.connection.settings({h264: false});
    this.deliver(header, pieces, decodeMs);
  }

  /**
   * @private
   * @param {FrameHeader} header
   * @param {Partial<Eye>[]} pieces What each part held.
   * @param {number} decodeMs
   */
  deliver(header, pieces, decodeMs) {
    /** @type {Partial<Eye>[]} */
    const eyes = header.projections.map(() => ({nearness: null, relief: null}));
    /** @type {Sticker[]} */
    const stickers = [];
    header.parts.forEach(({kind, eye = 0, left = 0, top = 0, turns}, index) => {
      const picture = /** @type {ImageBitmap} */ (pieces[index].picture);
      if (kind === 'sticker')
        stickers.push({picture, left, top, onlyFor: turns ? header.camera : null});
      else
        Object.assign(eyes[eye], pieces[index]);
    });
    if (header.new_stickers) this.audience.onStickers(stickers);
    if (eyes.every(({picture}) => picture))
      return this.audience.onFrame({header, eyes: /** @type {Eye[]} */ (eyes), decodeMs});
    release(eyes);
    this.audience.onSkipped();
  }
}
