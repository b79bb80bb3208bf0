import {clearOf, completed} from './camera.js';

/** @typedef {import('../protocol').Camera} Camera */
/** @typedef {import('../protocol').FullCamera} FullCamera */
/** @typedef {import('../protocol').Size} Size */

/** Knows whose camera counts, the user's or the server's, and tells the server what to draw. */
export class Steering {
  /**
   * @param {import('../link/connection.js').Connection} connection
   * @param {import('./meter.js').Meter} meter
   * @param {() => void} onChange
   */
  constructor(connection, meter, onChange) {
    this.connection = connection;
    this.meter = meter;
    this.onChange = onChange;
    /** @type {FullCamera | null} What the user is to see. */
    this.camera = null;
    /** @type {Size | null} */
    this.size = null;
    /** @private @type {Camera | null} Null is the scene's. */
    this.asked = null;
    /** @private The first input whose frames may set the camera. */
    this.serverRulesFrom = 0;
    /** @private */
    this.input = 0;
    /** @private */
    this.drawnInput = -1;
    /** @private @type {number | null} */
    this.unsentSince = null;

    connection.on('link', () => meter.forgetInputs());
    // Once the scene is edited, framing it anew for another size or connection would swing the
    // view.
    let lastRevision = 0;
    connection.on('state', ({revision}) => {
      const isOpen = this.serverRulesFrom < Infinity && connection.following === null;
      if (revision !== lastRevision && isOpen && this.isCaughtUp) this.ask(this.camera);
      lastRevision = revision;
    });
    connection.on('follow', client => {
      if (client !== null)
        this.serverRulesFrom = 0;
      else if (this.camera)
        this.ask(this.camera);
    });
  }

  /** @returns {import('../protocol').Bounds} */
  get bounds() {
    return (this.connection.state && this.connection.state.bounds) || [0, 0, 0, 0, 0, 0];
  }

  /**
   * The user's own move, which shows at once.
   * @param {FullCamera} camera
   */
  move(camera) {
    this.ask(clearOf(camera, this.bounds));
  }

  /** @param {Camera | null} camera One that leaves something open shows once it is drawn. */
  ask(camera) {
    this.connection.follow(null);
    const whole = camera && completed(camera);
    this.asked = whole || camera;
    this.camera = whole || this.camera;
    this.serverRulesFrom = whole ? Infinity : this.input + 1;
    this.askAgain();
  }

  /** @param {Size} size */
  resize(size) {
    if (String(size) === String(this.size)) return;
    this.size = size;
    this.askAgain();
  }

  askAgain() {
    if (this.unsentSince === null) this.unsentSince = performance.now();
    this.onChange();
  }

  /** Sends what has changed. */
  flush() {
    const {size, asked: camera} = this;
    if (this.unsentSince === null || !size) return;
    this.connection.send({type: 'view', input: ++this.input, size, ...(camera && {camera})});
    if (this.connection.isOpen) this.meter.asked(this.input, this.unsentSince);
    this.unsentSince = null;
  }

  /** @param {import('../protocol').FrameHeader} frame */
  drawn({input, camera}) {
    this.drawnInput = input;
    if (input >= this.serverRulesFrom) this.camera = completed(camera);
  }

  /** Whether the last frame is of the last view. */
  get isCaughtUp() {
    return this.drawnInput === this.input && this.unsentSince === null;
  }
}
