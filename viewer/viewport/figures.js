// What each kind of handle looks like, and what dragging each part of it does.

import {alongAxis, freely, turning} from './drags.js';
import {clipped} from './sketch.js';
import {add, between, clamp, closestAxis, cornersOf, cross, distance, dot, length, normalized, scaled, subtract, turned, worldAxes} from './vectors.js';

/** @typedef {import('../protocol').Bounds} Bounds */
/** @typedef {import('../protocol').Handle} Handle */
/** @typedef {import('../protocol').Vec3} Vec3 */
/** @typedef {import('./drags.js').Drag} Drag */
/** @typedef {import('./lens.js').Lens} Lens */

/**
 * @template {Handle['kind']} Kind
 * @typedef {Extract<Handle, {kind: Kind}>} HandleOf
 */

/**
 * @typedef {object} Grip A part of a handle.
 * @property {Vec3[][]} shapes Dots of one point, and strokes of two.
 * @property {Vec3[]} [fill] Shown while the pointer is on it.
 * @property {(drag: Drag) => object} [dragged] The keys of the handle that change.
 */

/** In CSS pixels. */
const stalkLength = 64;

/** @type {(points: Vec3[]) => Vec3[][]} */
const loop = points => points.map((point, index) => [point, points[(index + 1) % points.length]]);

/** @type {(centre: Vec3, u: Vec3, v: Vec3) => Vec3[][]} */
const ring = (centre, u, v) => loop(Array.from({length: 64}, (_, step) => {
  const angle = step * Math.PI / 32;
  return add(add(centre, u, Math.cos(angle)), v, Math.sin(angle));
}));

/** @type {(centre: Vec3, u: Vec3, v: Vec3) => Vec3[]} */
const rectangle = (centre, u, v) => [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(
    ([s, t]) => add(add(centre, u, s), v, t));

/**
 * The polygon in which a plane cuts a box.
 * @param {Vec3} origin
 * @param {Vec3} normal Of length 1.
 * @param {Bounds} bounds
 */
export function section(origin, normal, bounds) {
  const {0: low, 7: high} = cornersOf(bounds);
  const middle = between(low, high, 0.5);
  const across = distance(low, high);
  const [x, y, z] = closestAxis(normal);
  const u = scaled(normalized(cross(normal, [z, x, y])), across);
  const centre = add(middle, normal, dot(subtract(origin, middle), normal));
  // A plane that lies in a face, or flat data, must not be lost to rounding.
  const slack = 1e-9 * across + 1e-15 * length(middle);
  return [0, 1, 2].reduce((polygon, axis) => {
    const above = clipped(polygon, point => point[axis] - low[axis] + slack);
    return clipped(above, point => high[axis] - point[axis] + slack);
  }, rectangle(centre, u, cross(normal, u)));
}

/**
 * Where a plane's stalk stands: at its origin, unless that is near the edge or outside.
 * @param {Vec3[]} outline
 * @param {Vec3} origin
 */
function footOn(outline, origin) {
  const middle =
      outline.reduce((mean, point, count) => between(mean, point, 1 / (count + 1)), origin);
  const isWellInside = loop(outline).every(([a, b]) => {
    /** @param {Vec3} point */
    const area = point => cross(subtract(b, a), subtract(point, a));
    return dot(area(origin), area(middle)) >= 0.1 * dot(area(middle), area(middle));
  });
  return isWellInside ? origin : middle;
}

/**
 * @param {HandleOf<'plane'>} handle
 * @param {(point: Vec3) => number} stalkAt
 * @returns {Grip[]}
 */
function planeGrips({origin, normal: direction, bounds}, stalkAt) {
  const normal = normalized(direction);
  const outline = section(origin, normal, bounds);
  const foot = footOn(outline, origin);
  const tip = add(foot, normal, stalkAt(foot));
  const heights = cornersOf(bounds).map(corner => dot(subtract(corner, origin), normal));
  const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
  // A slice right at the edge would be empty.
  const margin = 1e-4 * (highest - lowest);
  /** @param {Drag} drag */
  const slid = drag => {
    const way = clamp(alongAxis(drag, normal), lowest + margin, highest - margin);
    return {origin: add(origin, normal, way)};
  };
  return [
    {shapes: [...loop(outline), [foot, tip], [foot]], fill: outline, dragged: slid},
    {shapes: [[tip]], dragged: drag => ({origin: foot, normal: turning(drag, foot, tip)})},
  ];
}

/**
 * @param {HandleOf<'line'>} handle
 * @returns {Grip[]}
 */
function lineGrips({from, to}) {
  return [
    {
      shapes: [[from, to]],
      dragged: drag => ({from: add(from, freely(drag)), to: add(to, freely(drag))})
    },
    {shapes: [[from]], dragged: drag => ({from: add(from, freely(drag))})},
    {shapes: [[to]], dragged: drag => ({to: add(to, freely(drag))})},
  ];
}

/**
 * @param {HandleOf<'sphere'>} handle
 * @param {Lens} lens
 * @returns {Grip[]}
 */
function sphereGrips({center, radius}, lens) {
  const [x, y, z] = worldAxes.map(axis => scaled(axis, radius));
  const [right, up] = worldAxes.map(axis => scaled(lens.inScene(axis), radius));
  /** @param {Drag} drag */
  const resized = drag => {
    const reached = distance(add(drag.point, freely(drag)), center);
    return {radius: Math.max(reached, 2 * lens.pixelAt(lens.depthOf(center)))};
  };
  return [
    {shapes: [...ring(center, x, y), ...ring(center, y, z), ...ring(center, z, x)]},
    {shapes: [...ring(center, right, up), [add(center, right)]], dragged: resized},
    {shapes: [[center]], dragged: drag => ({center: add(center, freely(drag))})},
  ];
}

/**
 * @param {HandleOf<'rectangle'>} handle
 * @param {(point: Vec3) => number} stalkAt
 * @returns {Grip[]}
 */
function rectangleGrips({center, u, v}, stalkAt) {
  const outline = rectangle(center, u, v);
  const normal = normalized(cross(normalized(u), normalized(v)));
  const tip = add(center, normal, stalkAt(center));
  /** @type {(key: string, arm: Vec3) => Grip[]} */
  const edges = (key, arm) => [1, -1].map(
      side => ({
        shapes: [[add(center, arm, side)]],
        dragged: drag => {
          const growth = side * alongAxis(drag, normalized(arm)) / (length(arm) || 1);
          return {[key]: scaled(arm, Math.max(1 + growth, 0.02))};
        },
      }));
  /** @param {Drag} drag */
  const tilted = drag => {
    const facing = turning(drag, center, tip);
    const axis = cross(normal, facing);
    const angle = Math.atan2(length(axis), dot(normal, facing));
    return {u: turned(u, normalized(axis), angle), v: turned(v, normalized(axis), angle)};
  };
  return [
    {
      shapes: [...loop(outline), [center, tip], [center]],
      fill: outline,
      dragged: drag => ({center: add(center, freely(drag))})
    },
    ...edges('u', u),
    ...edges('v', v),
    {shapes: [[tip]], dragged: tilted},
  ];
}

/** @param {Bounds} bounds */
function boxEdges(bounds) {
  const corners = cornersOf(bounds);
  return corners.flatMap(
      (corner,
       index) => [1, 2, 4].filter(bit => index & bit).map(bit => [corners[index ^ bit], corner]));
}

/**
 * Later grips lie over earlier ones.
 * @param {Handle} handle
 * @param {Lens} lens
 * @param {number} density
 * @returns {Grip[]}
 */
export function gripsOf(handle, lens, density) {
  /** @param {Vec3} point */
  const stalkAt = point => stalkLength * density * Math.abs(lens.pixelAt(lens.depthOf(point)));
  switch (handle.kind) {
    case 'plane': return planeGrips(handle, stalkAt);
    case 'line': return lineGrips(handle);
    case 'sphere': return sphereGrips(handle, lens);
    case 'rectangle': return rectangleGrips(handle, stalkAt);
    case 'point': {
      const {position} = handle;
      return [{shapes: [[position]], dragged: drag => ({position: add(position, freely(drag))})}];
    }
    case 'marker': return [{shapes: [[handle.position]]}];
    case 'box': return [{shapes: boxEdges(handle.bounds)}];
  }
}
