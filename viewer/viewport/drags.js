// What a drag across the picture means in the scene.

import {add, closestAxis, distance, dot, length, normalized, radians, scaled, subtract} from './vectors.js';

/** @typedef {import('../protocol').Vec3} Vec3 */

/**
 * @typedef {object} Drag
 * @property {import('./lens.js').Lens} lens
 * @property {Vec3} point What was taken hold of.
 * @property {number[]} way How many pixels the pointer has gone since.
 * @property {boolean} constrained Whether to keep to the scene's axes.
 */

const snapAngle = radians(3);

/** @param {Drag} drag */
function acrossThePicture({lens, point, way: [x, y]}) {
  return scaled(lens.inScene([x, -y, 0]), lens.pixelAt(lens.depthOf(point)));
}

/**
 * How far the point must go along a unit vector to stay with the pointer.
 * @param {Drag} drag
 * @param {Vec3} axis
 */
export function alongAxis(drag, axis) {
  const {lens, point} = drag;
  const {orthographic, eye, forward, up} = lens.projection;
  /** @param {Vec3} through */
  const ray = through => orthographic ? forward : normalized(subtract(through, eye));
  const shift = acrossThePicture(drag);
  // An axis that is seen end on follows the pointer up and down.
  if (Math.abs(dot(ray(point), axis)) > 0.98) return -2 * dot(shift, up) * dot(ray(point), axis);
  const sight = ray(add(point, shift));
  const seen = add(axis, sight, -dot(axis, sight));
  return dot(shift, seen) / Math.max(dot(seen, seen), 0.01);
}

/**
 * The shift that keeps the point under the pointer.
 * @param {Drag} drag
 */
export function freely(drag) {
  const shift = acrossThePicture(drag);
  if (!drag.constrained) return shift;
  const axis = closestAxis(shift);
  return scaled(axis, alongAxis(drag, axis));
}

/**
 * The direction of a stalk whose tip is dragged over the sphere about its foot.
 * @param {Drag} drag
 * @param {Vec3} foot
 * @param {Vec3} tip
 */
export function turning(drag, foot, tip) {
  const {lens} = drag;
  const stalk = subtract(tip, foot);
  const [x, y, z] = scaled(lens.inView(add(stalk, acrossThePicture(drag))), 1 / length(stalk));
  const ahead = Math.sqrt(Math.max(1 - x * x - y * y, 0));
  const direction = normalized(lens.inScene([x, y, z > 0 ? ahead : -ahead]));
  const axis = closestAxis(direction);
  const square = add([0, 0, 0], axis, Math.sign(dot(axis, direction)));
  return drag.constrained || distance(direction, square) < snapAngle ? square : direction;
}
