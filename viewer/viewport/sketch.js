import {between} from './vectors.js';

/** @typedef {import('../protocol').Vec3} Vec3 */

/**
 * A mark's points are pixels with their nearness. One is a dot, two a stroke, and more a fill.
 * @typedef {{points: Vec3[], radius: number, color: number[]}} Mark
 */

/** The white edge of dots and strokes, in CSS pixels. */
export const rimWidth = 1;

/**
 * The part of a dot, stroke or convex polygon in which a linear function is not negative.
 * @param {Vec3[]} points
 * @param {(point: Vec3) => number} side
 */
export function clipped(points, side) {
  return points.flatMap((point, index) => {
    const next = points[points.length > 2 ? (index + 1) % points.length : index + 1] || point;
    const [here, there] = [side(point), side(next)];
    const crossing = here < 0 !== there < 0 ? [between(point, next, here / (here - there))] : [];
    return here < 0 ? crossing : [point, ...crossing];
  });
}

/**
 * Where a shape of the scene lies in a picture; nothing if it is out of sight.
 * @param {Vec3[]} points
 * @param {import('./lens.js').Lens} lens
 * @param {number} lift The pixels by which it counts as nearer than it is.
 */
export function projected(points, lens, lift) {
  const ahead = clipped(points, point => lens.depthOf(point) - lens.depthAt(0.9));
  /** @type {Vec3[]} */
  let places = ahead.map(point => {
    const [x, y, depth] = lens.project(point);
    return [x, y, Math.min(lens.nearnessAt(depth - lift * lens.pixelAt(depth)), 1)];
  });
  // Floats would blur a stroke whose ends are far outside.
  lens.size.forEach((pixels, axis) => {
    places = clipped(places, place => place[axis] + pixels);
    places = clipped(places, place => 2 * pixels - place[axis]);
  });
  return places.length < Math.min(points.length, 3) ? [] : places;
}
