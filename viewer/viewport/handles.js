import {gripsOf} from './figures.js';
import {projected} from './sketch.js';
import {between, clamp} from './vectors.js';

/** @typedef {import('../protocol').Handle} Handle */
/** @typedef {import('../protocol').Vec3} Vec3 */
/** @typedef {import('./figures.js').Grip} Grip */
/** @typedef {import('./lens.js').Lens} Lens */
/** @typedef {import('./lens.js').Pixel} Pixel */
/** @typedef {{handle: Handle, index: number, grip: Grip, point: Vec3}} Hit */

// Radii are in CSS pixels.
const looks = {
  fixed: {color: [0.3, 0.35, 0.43, 0.7], stroke: 0.5, dot: 4},
  marker: {color: [0.9, 0.15, 0.4, 1], stroke: 1, dot: 4.5},
  idle: {color: [0.1, 0.42, 0.95, 1], stroke: 1, dot: 5.5},
  touched: {color: [1, 0.55, 0.05, 1], stroke: 1.5, dot: 7},
};
const fillColor = [1, 0.55, 0.05, 0.1];

/**
 * The place on a dot or stroke that is nearest to a pixel.
 * @param {Vec3[]} places
 * @param {Pixel} pixel
 */
function nearestOn([a, b = a], [x, y]) {
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const share = ((x - a[0]) * dx + (y - a[1]) * dy) / (dx * dx + dy * dy || 1);
  return between(a, b, clamp(share, 0, 1));
}

/** The handles in view, and which of them the pointer is on or holds. */
export class Handles {
  constructor() {
    /** @type {Handle[]} */
    this.list = [];
    /** @private @type {Hit | null} */
    this.touched = null;
    /** @private @type {Handle | null} It overrules the list, which lags behind the hand. */
    this.held = null;
  }

  /**
   * @param {Lens} lens
   * @param {number} density
   * @param {number} lift In pixels. It keeps a handle from sinking into the surface that it is on.
   * @returns {import('./sketch.js').Mark[]}
   */
  marks(lens, density, lift) {
    const {held, touched} = this;
    /** @type {import('./sketch.js').Mark[]} */
    const marks = [];
    for (const listed of this.list) {
      const handle = held && held.id === listed.id ? held : listed;
      gripsOf(handle, lens, density).forEach(({shapes, fill, dragged}, index) => {
        const lit = touched && touched.handle.id === handle.id && touched.index === index;
        const still = handle.kind === 'marker' ? looks.marker : looks.fixed;
        const look = lit ? looks.touched : dragged ? looks.idle : still;
        for (const shape of lit && fill ? [fill, ...shapes] : shapes) {
          const points = projected(shape, lens, lift);
          const radius = density * (shape.length === 1 ? look.dot : look.stroke);
          const color = shape === fill ? fillColor : look.color;
          if (points.length > 0) marks.push({points, radius, color});
        }
      });
    }
    /** @param {{points: Vec3[]}} mark */
    const isDot = ({points}) => points.length === 1;
    return [...marks.filter(mark => !isDot(mark)), ...marks.filter(isDot)];
  }

  /**
   * What can be dragged within `reach` CSS pixels. Dots go before strokes.
   * @param {Pixel} pixel
   * @param {number} reach
   * @param {Lens} lens
   * @param {number} density
   */
  find(pixel, reach, lens, density) {
    /** @type {Hit | null} */
    let hit = null;
    let least = reach;
    for (const handle of this.list)
      for (const [index, grip] of gripsOf(handle, lens, density).entries())
        for (const shape of grip.dragged ? grip.shapes : []) {
          const places = projected(shape, lens, 0);
          if (places.length === 0) continue;
          const place = nearestOn(places, pixel);
          const away = Math.hypot(place[0] - pixel[0], place[1] - pixel[1]) / density;
          const gap = shape.length > 1 ? away : away < reach + looks.idle.dot ? away - 1e3 : away;
          if (gap > least + 1e-6) continue;
          least = gap;
          hit = {handle, index, grip, point: lens.unproject(place, lens.depthAt(place[2]))};
        }
    return hit;
  }

  /**
   * @param {Hit | null} hit
   * @returns {boolean} Whether that changes the marks.
   */
  touch(hit) {
    const [before, after] = [this.touched, hit].map(it => it && `${it.handle.id} ${it.index}`);
    this.touched = hit;
    return before !== after;
  }

  /**
   * @param {Hit} hit
   * @param {Omit<import('./drags.js').Drag, 'point'>} drag
   */
  drag({handle, grip, point}, drag) {
    return this.held = {...handle, ...(grip.dragged && grip.dragged({...drag, point}))};
  }

  /** @returns {Handle | null} What was dragged. */
  letGo() {
    const {held} = this;
    this.list = this.list.map(handle => held && held.id === handle.id ? held : handle);
    this.held = null;
    return held;
  }
}
