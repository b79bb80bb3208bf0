import {TileWorker} from '../decode/tile_client.js';
import {Emitter} from '../link/emitter.js';

/** @typedef {import('../protocol').ScreenHeader} ScreenHeader */
/** @typedef {{header: ScreenHeader, picture: ImageBitmap}} Decoded */

const beatMs = 250;
/** Before the server goes on without a silent window, which it does after 1.5 s. */
const beatsUntilDoubt = 4;
/** A window that is covered or hidden is never painted. */
const longestPaintMs = 100;

function nextPaint() {
  return new Promise(resolve => {
    if (document.hidden) return resolve(null);
    requestAnimationFrame(resolve);
    setTimeout(resolve, longestPaintMs);
  });
}

/**
 * A window's side of the frame lock: it decodes each frame, reports it ready, and shows it when
 * told to.
 * @extends {Emitter<{change: null}>}
 */
export class LockedScreen extends Emitter {
  /**
   * @param {import('../link/connection.js').Connection} connection
   * @param {(picture: ImageBitmap) => void} paint
   */
  constructor(connection, paint) {
    super();
    this.connection = connection;
    this.paint = paint;
    /** @private @type {TileWorker | null} That of the present connection. */
    this.decoder = null;
    /** @private @type {Decoded[]} Oldest first. The one that shows may be asked for again. */
    this.decoded = [];
    /** @private @type {ScreenHeader | null} */
    this.painted = null;
    /** @private */
    this.queue = Promise.resolve();
    /** @private */
    this.beats = 0;
    /** @private The last beat before which something came, and all that had by then. */
    this.heard = {beat: 0, bytes: 0};
    /** @private The beat whose answer ends the doubt that the wall has gone on, or 0. */
    this.doubt = 0;

    connection.on('link', link => this.restart(link === 'open'));
    connection.on('screen', parcel => this.take(parcel));
    connection.on('swap', ({frame}) => this.swap(frame));
    connection.on('blank', () => this.show(null));
    connection.on('error', ({text}) => this.fail(text));
    setInterval(() => this.beat(), beatMs);
  }

  /** The frame on the screen. Null unless it is known to be the wall's. */
  get shown() {
    return this.doubt ? null : this.painted;
  }

  /**
   * @private
   * @param {boolean} isOpen
   */
  restart(isOpen) {
    if (this.decoder) this.decoder.close(new Error('The connection was lost.'));
    this.decoder = isOpen ? new TileWorker() : null;
    this.forgetBefore(Infinity);
    this.doubt = 0;
    this.show(null);
  }

  /**
   * @private
   * @param {string} text
   */
  fail(text) {
    console.warn(text);
    this.connection.restart();
  }

  /**
   * @private
   * @param {import('../protocol').Parcel<ScreenHeader>} parcel
   */
  take({header, parts}) {
    const decoder = /** @type {TileWorker} */ (this.decoder);
    // The worker goes on to the next frame while this one is made into a bitmap.
    const bitmap = decoder.decode({bytes: parts[0].slice(), size: header.size})
                       .then(
                           ({color}) => new ImageData(
                               /** @type {Uint8ClampedArray} */ (color), ...header.size))
                       .then(pixels => createImageBitmap(pixels, {colorSpaceConversion: 'none'}));
    this.queue = Promise.all([bitmap, this.queue])
                     .then(([picture]) => {
                       if (decoder !== this.decoder) return picture.close();
                       this.decoded.push({header, picture});
                       this.connection.send({type: 'ready', frame: header.frame});
                     })
                     .catch(error => {
                       if (decoder === this.decoder) this.fail(error.message);
                     });
  }

  /**
   * @private
   * @param {number} frame
   */
  async swap(frame) {
    const {decoder} = this;
    this.forgetBefore(frame);
    const [{header, picture}] = this.decoded;
    this.paint(picture);
    this.show(header);
    await nextPaint();
    if (decoder === this.decoder) this.connection.send({type: 'swapped', frame});
  }

  /**
   * @private
   * @param {ScreenHeader | null} header
   */
  show(header) {
    this.painted = header;
    this.emit('change', null);
  }

  /**
   * @private
   * @param {number} frame
   */
  forgetBefore(frame) {
    for (const {header, picture} of this.decoded)
      if (header.frame < frame) picture.close();
    this.decoded = this.decoded.filter(({header}) => header.frame >= frame);
  }

  /**
   * Tells the server that this window lives, and notices if the link does not.
   * @private
   */
  async beat() {
    const {connection} = this;
    const beat = ++this.beats;
    if (connection.bytesReceived > this.heard.bytes)
      this.heard = {beat, bytes: connection.bytesReceived};
    if (beat - this.heard.beat >= beatsUntilDoubt) {
      this.doubt = beat;
      this.emit('change', null);
    }
    const answered = await connection.request({type: 'ping'}).then(() => true, () => false);
    // An order to go blank would have come before this answer.
    if (!answered || !this.doubt || beat < this.doubt) return;
    this.doubt = 0;
    this.emit('change', null);
  }
}
