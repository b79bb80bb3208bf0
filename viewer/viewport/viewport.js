import {FrameStream, release} from '../decode/frames.js';
import {Emitter} from '../link/emitter.js';

import {lensOfEye, otherProjection, showsTheSame} from './camera.js';
import {Handles} from './handles.js';
import {keysHelp, navigateByKey} from './keys.js';
import {Lens} from './lens.js';
import {Meter} from './meter.js';
import {Navigation} from './navigation.js';
import {Pointers} from './pointers.js';
import {roughness} from './relief.js';
import {screenOn} from './screen.js';
import {limited, watchSize} from './sizing.js';
import {Steering} from './steering.js';
import {normalized, subtract} from './vectors.js';

/** @typedef {import('../decode/frames.js').Frame} Frame */
/** @typedef {import('../protocol').Size} Size */
/** @typedef {import('./lens.js').Pixel} Pixel */
/** @typedef {import('./screen.js').Display} Display */

/** @param {HTMLElement} container */
function canvasIn(container) {
  const canvas = container.appendChild(document.createElement('canvas'));
  canvas.tabIndex = 0;
  canvas.setAttribute('role', 'application');
  canvas.setAttribute('aria-label', `3D view. ${keysHelp}`);
  // `contain` keeps the canvas's pixels from having a say in the layout.
  Object.assign(
      canvas.style,
      {display: 'block', width: '100%', height: '100%', contain: 'size', touchAction: 'none'});
  return canvas;
}

/** @param {import('../protocol').State | null} state */
function backgroundOf(state) {
  const color = state && state.scene.background;
  return Array.isArray(color) ? color.slice(0, 3) : [1, 1, 1];
}

/**
 * The picture, with the camera's input and the handles.
 * @extends {Emitter<import('../protocol').ViewportEvents>}
 */
export class Viewport extends Emitter {
  /**
   * @param {HTMLElement} container
   * @param {import('../link/connection.js').Connection} connection
   */
  constructor(container, connection) {
    super();
    const redraw = () => this.redraw();
    this.connection = connection;
    this.canvas = canvasIn(container);
    /** @private */
    this.screen = screenOn(this.canvas, redraw);
    /** @private */
    this.meter = new Meter();
    /** @private */
    this.steering = new Steering(connection, this.meter, redraw);
    /** @private */
    this.handles = new Handles();
    /** @private @type {Size} The canvas's, in device pixels. */
    this.room = [0, 0];
    /** @private @type {Frame | null} */
    this.frame = null;
    /** @private @type {Frame | null} */
    this.shownFrame = null;
    /** @private @type {import('../decode/frames.js').Sticker[]} */
    this.stickers = [];
    /** @private @type {Display | null} */
    this.display = null;
    /** @private */
    this.isStale = false;
    /** @private */
    this.navigation =
        new Navigation(this.steering, () => /** @type {Display} */ (this.display).panes[0]);
    new Pointers(this.canvas, {
      navigation: this.navigation,
      display: () => this.display,
      hover: (pixel, reach) => this.touchHandle(pixel, reach) !== null,
      grab: (pixel, reach) => this.grab(pixel, reach),
      click: ([x, y]) => this.emit('pick', {pixel: [Math.floor(x), Math.floor(y)]}),
      doubleClick: pixel => this.centreOn(pixel),
    });
    this.canvas.addEventListener(
        'keydown', event => this.display && navigateByKey(event, this.navigation));

    new FrameStream(connection, this.screen.reliefQuads, {
      onFrame: frame => {
        if (this.frame) release(this.frame.eyes);
        this.frame = frame;
        this.steering.drawn(frame.header);
        redraw();
      },
      onStickers: stickers => {
        release(this.stickers);
        this.stickers = stickers;
      },
      onSkipped: () => this.steering.askAgain(),
      onProblem: text => this.emit('problem', {text}),
    });
    connection.on('welcome', () => this.resize());
    connection.on('settings', () => this.resize());
    connection.settings({depth: this.screen.reliefQuads > 0});
    watchSize(this.canvas, room => {
      this.room = room;
      this.resize();
    });
  }

  /** Null before the first frame. */
  get camera() {
    return this.steering.camera;
  }

  /** Of the view, or of one eye's, in its pixels. */
  get size() {
    return this.steering.size || this.room;
  }

  /** Whether the screen holds the final picture of the present view and scene. */
  get atRest() {
    const {state, isOpen} = this.connection;
    if (!this.frame || !state || !isOpen || this.isStale) return false;
    const {header} = this.frame;
    return header.at_rest && header.revision === state.revision && this.steering.isCaughtUp;
  }

  /**
   * The server chooses what it leaves open.
   * @param {import('../protocol').Camera | null} camera Null is the scene's.
   */
  setCamera(camera) {
    this.steering.ask(camera);
  }

  /** Brings all into view, from the same direction. */
  fit() {
    if (!this.camera) return;
    const {position, look_at, up, fov, orthographic} = this.camera;
    this.setCamera({from: normalized(subtract(position, look_at)), up, fov, orthographic});
  }

  /** @param {boolean} orthographic */
  setOrthographic(orthographic) {
    if (this.camera && Boolean(this.camera.orthographic) !== orthographic)
      this.steering.move(otherProjection(this.camera));
  }

  /** @param {import('../protocol').Handle[]} handles */
  setHandles(handles) {
    if (JSON.stringify(handles) === JSON.stringify(this.handles.list)) return;
    this.handles.list = handles;
    this.redraw();
  }

  /** @returns {import('../protocol').Statistics} */
  statistics() {
    const {frame, meter} = this;
    return {
      ...(frame && frame.header.statistics),
      ...meter.rates(performance.now()),
      latencyMs: meter.latencyMs,
      decodeMs: frame ? frame.decodeMs : 0,
      size: frame && frame.header.size,
      hybrid: this.screen.reliefQuads > 0,
    };
  }

  /** @private */
  resize() {
    const {welcome, chosenSettings} = this.connection;
    const [width, height] = this.room;
    if (!welcome || width === 0 || height === 0) return;
    const eyes = chosenSettings.stereo ? 2 : 1;
    const side = Math.min(welcome.limits.view_side, this.screen.largestSide / eyes);
    this.steering.resize(limited([width / eyes, height], side, welcome.limits.view_pixels));
    // The density may be all that changed.
    this.redraw();
  }

  /** @private */
  redraw() {
    if (this.isStale) return;
    this.isStale = true;
    requestAnimationFrame(() => {
      this.steering.flush();
      this.isStale = false;
      if (this.frame) this.draw(this.frame);
    });
  }

  /**
   * @private
   * @param {Frame} frame
   */
  draw(frame) {
    const {canvas, size} = this;
    const width = size[0] * (this.connection.chosenSettings.stereo ? 2 : 1);
    if (canvas.width !== width || canvas.height !== size[1])
      Object.assign(canvas, {width, height: size[1]});
    this.display = this.displayOf(frame);
    this.screen.draw(this.display);
    if (frame === this.shownFrame) return;
    this.shownFrame = frame;
    this.meter.shown(frame.header.input, this.connection.bytesReceived, performance.now());
    this.emit('frame', frame.header);
  }

  /**
   * @private
   * @param {Frame} frame
   * @returns {Display}
   */
  displayOf({header, eyes}) {
    const {size} = this;
    const density = devicePixelRatio * size[1] / (this.room[1] || size[1]);
    const camera = (eyes[0].relief && this.camera) || header.camera;
    const moved = !showsTheSame(camera, header.camera);
    // The field of view is vertical. A smaller frame's shape is only nearly the view's.
    const fitted = header.size[0] * size[1] / header.size[1];
    const width = Math.abs(fitted / size[0] - 1) < 0.03 ? size[0] : fitted;
    const lift = roughness * Math.max(density, size[1] / header.size[1]);
    const panes = eyes.map((eye, index) => {
      const projection = header.projections[index];
      const lens = lensOfEye(camera, size, header.camera, projection);
      const source = new Lens(projection, header.size);
      const place = [(size[0] - width) / 2, 0, width, size[1]];
      return {eye, source, lens, moved, place, marks: this.handles.marks(lens, density, lift)};
    });
    const stickers = this.stickers.filter(({onlyFor}) => !onlyFor || showsTheSame(onlyFor, camera));
    return {size, density, panes, stickers, background: backgroundOf(this.connection.state)};
  }

  /**
   * @private
   * @param {Pixel | null} pixel
   * @param {number} reach
   */
  touchHandle(pixel, reach) {
    const {display} = this;
    const hit =
        display && pixel && this.handles.find(pixel, reach, display.panes[0].lens, display.density);
    if (this.handles.touch(hit)) this.redraw();
    return hit;
  }

  /**
   * @private
   * @param {Pixel} pixel
   * @param {number} reach
   * @returns {import('./pointers.js').Gesture | null}
   */
  grab(pixel, reach) {
    const hit = this.touchHandle(pixel, reach);
    if (!hit || !this.display) return null;
    const {lens} = this.display.panes[0];
    const way = [0, 0];
    return {
      move: (from, to, {shiftKey: constrained}) => {
        for (const axis of [0, 1]) way[axis] += to.middle[axis] - from.middle[axis];
        this.emit('handle', {...this.handles.drag(hit, {lens, way, constrained}), final: false});
        this.redraw();
      },
      end: () => {
        const handle = this.handles.letGo();
        if (handle) this.emit('handle', {...handle, final: true});
      },
    };
  }

  /**
   * @private
   * @param {Pixel} pixel
   */
  async centreOn(pixel) {
    const point = this.navigation.surfaceAt(pixel);
    if (point) return this.navigation.centreOn(point);
    // Without depth, only the server knows.
    const [x, y] = pixel.map(Math.floor);
    const hit = await this.connection.request({type: 'pick', pixel: [x, y]}).catch(() => null);
    if (hit) this.navigation.centreOn(hit.position);
  }
}
