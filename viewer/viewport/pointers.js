import {clamp} from './vectors.js';

/** @typedef {import('./lens.js').Pixel} Pixel */

/**
 * @typedef {object} Touch Where the pointers are, in the canvas's pixels.
 * @property {Pixel} middle
 * @property {number} spread The distance between the first two.
 *
 * @typedef {object} Gesture
 * @property {(from: Touch, to: Touch, event: PointerEvent) => void} move
 * @property {() => void} [end]
 *
 * @typedef {object} Stage What pointers act on.
 * @property {import('./navigation.js').Navigation} navigation
 * @property {() => import('./screen.js').Display | null} display Null before the first frame.
 * @property {(pixel: Pixel | null, reach: number) => boolean} hover Says if a handle is there.
 * @property {(pixel: Pixel, reach: number) => Gesture | null} grab Takes a handle that is there.
 * @property {(pixel: Pixel) => void} click
 * @property {(pixel: Pixel) => void} doubleClick
 */

/** In CSS pixels: how near a handle a pointer must be, and how far it may stray in a click. */
const mouse = {
  reach: 6,
  slop: 3
};
const finger = {
  reach: 18,
  slop: 10
};
const doubleClickMs = 400;
/** For a drag of the view's height. */
const turnAcrossView = 1.25 * Math.PI;
const zoomAcrossView = 20;

/** @param {PointerEvent} event */
const deviceOf = event => event.pointerType === 'mouse' ? mouse : finger;

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @type {(from: Touch, to: Touch) => number[]} */
const wayOf = (from, to) => to.middle.map((place, axis) => place - from.middle[axis]);

/** Turns a mouse, a wheel, a pen and fingers into gestures. */
export class Pointers {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Stage} stage
   */
  constructor(canvas, stage) {
    this.canvas = canvas;
    this.stage = stage;
    /** @private @type {Map<number, PointerEvent>} The last event of each that is down. */
    this.down = new Map();
    /** @private @type {Gesture | null} */
    this.gesture = null;
    /** @private @type {Touch} */
    this.touch = {middle: [0, 0], spread: 0};
    /** @private @type {PointerEvent | null} The press, as long as it may become a click. */
    this.press = null;
    /** @private @type {PointerEvent | null} */
    this.lastClick = null;

    canvas.addEventListener('pointerdown', event => stage.display() && this.onDown(event));
    canvas.addEventListener('pointermove', event => stage.display() && this.onMove(event));
    canvas.addEventListener('pointerup', event => this.onUp(event));
    canvas.addEventListener('pointercancel', event => this.onUp(event));
    canvas.addEventListener('pointerleave', () => stage.hover(null, 0));
    canvas.addEventListener('wheel', event => this.onWheel(event), {passive: false});
    canvas.addEventListener('contextmenu', event => event.preventDefault());
  }

  /**
   * @private
   * @param {MouseEvent[]} events
   * @returns {Touch}
   */
  touchOf([first, second = first]) {
    const {left, top, width, height} = this.canvas.getBoundingClientRect();
    const x = ((first.clientX + second.clientX) / 2 - left) * this.canvas.width / width;
    const y = ((first.clientY + second.clientY) / 2 - top) * this.canvas.height / height;
    return {middle: [x, y], spread: apart(first, second)};
  }

  /**
   * In the picture of whichever eye is touched.
   * @private
   * @param {Touch} touch
   * @returns {Pixel}
   */
  pixelOf({middle: [x, y]}) {
    const [width, height] = this.stage.navigation.lens.size;
    return [Math.max(x, 0) % width, clamp(y, 0, height - 0.5)];
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  onDown(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.canvas.focus({preventScroll: true});
    this.down.set(event.pointerId, event);
    this.press = this.down.size === 1 ? event : null;
    this.beginGesture(event);
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  onMove(event) {
    if (!this.down.has(event.pointerId)) {
      const pixel = this.pixelOf(this.touchOf([event]));
      this.canvas.style.cursor = this.stage.hover(pixel, deviceOf(event).reach) ? 'grab' : '';
      return;
    }
    this.down.set(event.pointerId, event);
    if (this.press && apart(this.press, event) < deviceOf(event).slop) return;
    this.press = null;
    this.canvas.style.cursor = 'grabbing';
    const from = this.touch;
    this.touch = this.touchOf([...this.down.values()]);
    if (this.gesture) this.gesture.move(from, this.touch, event);
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  onUp(event) {
    if (!this.down.delete(event.pointerId)) return;
    this.canvas.style.cursor = '';
    this.beginGesture(event);
    if (this.press && event.type === 'pointerup' && event.button === 0) this.onClick(event);
    this.press = null;
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  onClick(event) {
    const last = this.lastClick;
    const double = last && event.timeStamp - last.timeStamp < doubleClickMs &&
        apart(last, event) < 2 * deviceOf(event).slop;
    this.lastClick = double ? null : event;
    (double ? this.stage.doubleClick : this.stage.click)(this.pixelOf(this.touch));
  }

  /**
   * Called whenever a pointer comes or goes.
   * @private
   * @param {PointerEvent} event
   */
  beginGesture(event) {
    if (this.gesture && this.gesture.end) this.gesture.end();
    this.gesture = null;
    if (this.down.size === 0) return;
    this.touch = this.touchOf([...this.down.values()]);
    const pixel = this.pixelOf(this.touch);
    const mayGrab = event === this.press && event.button === 0;
    this.gesture =
        (mayGrab && this.stage.grab(pixel, deviceOf(event).reach)) || this.navigating(event, pixel);
  }

  /**
   * @private
   * @param {PointerEvent} event
   * @param {Pixel} pixel
   * @returns {Gesture}
   */
  navigating({button, shiftKey, ctrlKey}, pixel) {
    const {navigation} = this.stage;
    const anchor = navigation.pointAt(pixel);
    const {height} = this.canvas;
    if (this.down.size > 1 || button === 1 || shiftKey)
      return {
        move(from, to) {
          navigation.pan(wayOf(from, to), anchor);
          if (from.spread > 0 && to.spread > 0) navigation.zoom(to.spread / from.spread, anchor);
        }
      };
    if (button === 2 || ctrlKey)
      return {
        move: (from, to) =>
            navigation.zoom(zoomAcrossView ** (-wayOf(from, to)[1] / height), anchor)
      };
    return {
      move: (from, to) =>
          navigation.orbit(wayOf(from, to).map(way => way / height * turnAcrossView))
    };
  }

  /**
   * @private
   * @param {WheelEvent} event
   */
  onWheel(event) {
    event.preventDefault();
    const display = this.stage.display();
    if (!display || this.down.size > 0) return;
    const {navigation} = this.stage;
    const [x, y] = [event.deltaX, event.deltaY].map(way => way * [1, 33, 400][event.deltaMode]);
    const point = navigation.pointAt(this.pixelOf(this.touchOf([event])));
    if (event.shiftKey) return navigation.pan([-x * display.density, -y * display.density], point);
    // A trackpad's pinch comes as small steps of a wheel, with Ctrl held.
    navigation.zoom(Math.exp(clamp(-y * (event.ctrlKey ? 0.01 : 0.0015), -0.4, 0.4)), point);
  }
}
