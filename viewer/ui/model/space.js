// Boxes, and the way between a layer's own space and the scene's.

import {add, cross, dot, length, normalized, radians, scaled, subtract, turned, worldAxes} from '../../viewport/vectors.js';
import {tidy} from '../numbers.js';

/** @typedef {import('../../protocol').Vec3} Vec3 */
/** @typedef {import('../../protocol').Bounds} Bounds */
/** @typedef {{scale: Vec3, rotate: Vec3, translate: Vec3}} Steps */

/** @type {(make: (axis: number) => number) => Vec3} */
const byAxis = make => [make(0), make(1), make(2)];

/** @type {(bounds: Bounds) => Vec3} */
export const extentOf = bounds => byAxis(i => bounds[2 * i + 1] - bounds[2 * i]);

/** @type {(bounds: Bounds) => Vec3} */
export const centreOf = bounds => byAxis(i => (bounds[2 * i] + bounds[2 * i + 1]) / 2);

/** @type {(bounds: Bounds, point: Vec3) => boolean} */
const contains = (bounds, point) =>
    point.every((x, i) => x >= bounds[2 * i] && x <= bounds[2 * i + 1]);

/** @type {(vector: Vec3, extent: number) => Vec3} */
export const tidied = (vector, extent) => byAxis(i => tidy(vector[i], extent));

/** @param {Vec3} vector */
export function mainAxis(vector) {
  const sizes = vector.map(Math.abs);
  return sizes.indexOf(Math.max(...sizes));
}

/**
 * The lowest and highest distance that a box reaches along a unit vector.
 * @param {Bounds} bounds
 * @param {Vec3} direction
 */
export function reachAlong(bounds, direction) {
  const half = dot(extentOf(bounds), byAxis(i => Math.abs(direction[i]))) / 2;
  const middle = dot(centreOf(bounds), direction);
  return [middle - half, middle + half];
}

/** @type {(vector: Vec3, degrees: Vec3) => Vec3} About x, then y, then z. */
const rotated = (vector, degrees) =>
    degrees.reduce((arm, angle, axis) => turned(arm, worldAxes[axis], radians(angle)), vector);

/** @type {(vectors: Vec3[], weights: Vec3) => Vec3} */
const combination = (vectors, weights) =>
    vectors.reduce((sum, vector, i) => add(sum, vector, weights[i]), [0, 0, 0]);

/** A layer's `transform`. */
export class Placement {
  /** @param {import('../../protocol').Layer['transform']} transform */
  constructor(transform = {}) {
    if (Array.isArray(transform)) {
      const rows = transform.flat();
      [this.origin, ...this.axes] =
          [3, 0, 1, 2].map(column => byAxis(row => rows[4 * row + column]));
    } else {
      const {scale: factor = 1, rotate = [0, 0, 0], translate = [0, 0, 0]} = transform;
      const factors = typeof factor === 'number' ? byAxis(() => factor) : factor;
      this.origin = translate;
      this.axes = factors.map((one, axis) => rotated(scaled(worldAxes[axis], one), rotate));
    }
    const [x, y, z] = this.axes;
    this.determinant = dot(x, cross(y, z));
    this.inverseRows =
        [cross(y, z), cross(z, x), cross(x, y)].map(row => scaled(row, 1 / this.determinant));
    this.meanScale = Math.cbrt(Math.abs(this.determinant));
  }

  /** @param {Vec3} vector */
  vectorToScene(vector) {
    return combination(this.axes, vector);
  }

  /** @param {Vec3} vector */
  vectorToData(vector) {
    return byAxis(i => dot(this.inverseRows[i], vector));
  }

  /** @param {Vec3} point */
  pointToScene(point) {
    return add(this.origin, this.vectorToScene(point));
  }

  /** @param {Vec3} point */
  pointToData(point) {
    return this.vectorToData(subtract(point, this.origin));
  }

  /** @param {Vec3} normal */
  normalToScene(normal) {
    return normalized(combination(this.inverseRows, normal));
  }

  /** @param {Vec3} normal */
  normalToData(normal) {
    return normalized(byAxis(i => dot(this.axes[i], normal)));
  }

  /** @returns {Steps} Any shear is left out. */
  steps() {
    const diagonal = this.axes.map((axis, i) => normalized(axis)[i]);
    const mirrored = this.determinant < 0 ? diagonal.indexOf(Math.min(...diagonal)) : -1;
    const factors = byAxis(i => (i === mirrored ? -1 : 1) * length(this.axes[i]));
    const [x, y, z] = this.axes.map((axis, i) => scaled(axis, 1 / factors[i]));
    const level = Math.hypot(x[0], x[1]);
    // With x upright, the turns about x and z are one and the same.
    const [aboutX, aboutZ] = level > 1e-9 ? [Math.atan2(y[2], z[2]), Math.atan2(x[1], x[0])] :
                                            [Math.atan2(-z[1], y[1]), 0];
    return {
      scale: byAxis(i => Number(factors[i].toPrecision(12))),
      rotate: tidied(scaled([aboutX, Math.atan2(-x[2], level), aboutZ], 180 / Math.PI), 1e-6),
      translate: this.origin,
    };
  }
}

/**
 * Where the user is looking, in the space of some data.
 * @param {import('../../protocol').FullCamera|null} camera
 * @param {Bounds} bounds
 * @param {Placement} placement
 * @returns {{focus: Vec3, toEye: Vec3, right: Vec3, size: number}} `focus` is within the bounds,
 *     and `size` is the height of the view or the box's diagonal, whichever is less.
 */
export function gazeAt(camera, bounds, placement) {
  const diagonal = length(extentOf(bounds));
  if (!camera)
    return {focus: centreOf(bounds), toEye: worldAxes[2], right: worldAxes[0], size: diagonal};
  const toEye = subtract(camera.position, camera.look_at);
  const height =
      camera.orthographic && camera.height || 2 * length(toEye) * Math.tan(radians(camera.fov / 2));
  const size = Math.min(height / placement.meanScale, diagonal);
  const focus = tidied(placement.pointToData(camera.look_at), size);
  return {
    focus: contains(bounds, focus) ? focus : centreOf(bounds),
    toEye: tidied(placement.normalToData(toEye), 1),
    right: normalized(placement.vectorToData(cross(camera.up, toEye))),
    size,
  };
}
