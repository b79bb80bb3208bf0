/** @typedef {import('../protocol').Vec3} Vec3 */

/** @type {Vec3[]} */
export const worldAxes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

/** @type {(a: Vec3, b: Vec3, factor?: number) => Vec3} */
export const add =
    (a, b, factor = 1) => [a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vec3, factor: number) => Vec3} */
export const scaled = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vec3, b: Vec3, share: number) => Vec3} */
export const between = (a, b, share) => add(a, subtract(b, a), share);

/** @type {(a: Vec3, b: Vec3) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec3, b: Vec3) => Vec3} */
export const cross =
    (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vec3) => number} */
export const length = a => Math.hypot(...a);

/** @type {(a: Vec3, b: Vec3) => number} */
export const distance = (a, b) => length(subtract(a, b));

/** @type {(a: Vec3) => Vec3} */
export const normalized = a => {
  const size = length(a) || 1;
  return [a[0] / size, a[1] / size, a[2] / size];
};

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(degrees: number) => number} */
export const radians = degrees => degrees * Math.PI / 180;

/**
 * `arm` turned anticlockwise about the unit vector `axis`.
 * @type {(arm: Vec3, axis: Vec3, angle: number) => Vec3}
 */
export const turned = (arm, axis, angle) => {
  const along = scaled(axis, dot(axis, arm));
  return add(add(along, subtract(arm, along), Math.cos(angle)), cross(axis, arm), Math.sin(angle));
};

/**
 * The one of `axes` that lies most nearly along `direction`, either way.
 * @type {(direction: Vec3, axes?: Vec3[]) => Vec3}
 */
export const closestAxis = (direction, axes = worldAxes) =>
    axes.reduce((a, b) => Math.abs(dot(a, direction)) >= Math.abs(dot(b, direction)) ? a : b);

/**
 * Bits 0, 1 and 2 of an index choose the high x, y and z.
 * @type {(bounds: import('../protocol').Bounds) => Vec3[]}
 */
export const cornersOf = bounds => Array.from(
    {length: 8}, (_, i) => [bounds[i & 1], bounds[2 + (i >> 1 & 1)], bounds[4 + (i >> 2)]]);
