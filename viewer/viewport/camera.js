// Moves of a camera. Each gives a new one.

import {axesOf, Lens, spreadOf} from './lens.js';
import {add, between, clamp, cornersOf, distance, dot, length, normalized, radians, scaled, subtract, turned} from './vectors.js';

/** @typedef {import('../protocol').Bounds} Bounds */
/** @typedef {import('../protocol').FullCamera} FullCamera */
/** @typedef {import('../protocol').Vec3} Vec3 */

const highestElevation = radians(89.9);

/**
 * The camera, if the server has nothing left to choose for it.
 * @param {import('../protocol').Camera} camera
 * @returns {FullCamera | null}
 */
export function completed({position, look_at, up, fov = 30, orthographic, height, zoom, azimuth}) {
  if (!position || !look_at || !up || azimuth || (orthographic && !height)) return null;
  // The server reports a height for every camera, but takes one only with an orthographic one.
  return {
    position,
    look_at,
    up,
    fov,
    ...(orthographic && {orthographic, height}),
    ...(zoom && {zoom})
  };
}

/**
 * @param {FullCamera} a
 * @param {FullCamera} b
 */
export function showsTheSame(a, b) {
  /** @param {FullCamera} camera */
  const numbers = ({position, look_at, fov, zoom = 1, orthographic, height}) =>
      String([position, look_at, fov, zoom, orthographic ? height : 0]);
  return numbers(a) === numbers(b) && distance(normalized(a.up), normalized(b.up)) < 1e-12;
}

/**
 * Turned about its `up` and then raised, as on a turntable. It stops short of the poles.
 * @param {FullCamera} camera
 * @param {number} turn
 * @param {number} rise Both in radians.
 * @returns {FullCamera}
 */
export function orbited(camera, turn, rise) {
  const up = normalized(camera.up);
  const arm = subtract(camera.position, camera.look_at);
  const elevation = Math.asin(clamp(dot(normalized(arm), up), -1, 1));
  const allowed = clamp(elevation + rise, -highestElevation, highestElevation) - elevation;
  const raised = turned(arm, axesOf(camera).right, -allowed);
  return {...camera, position: add(camera.look_at, turned(raised, up, turn))};
}

/**
 * @param {FullCamera} camera
 * @param {Vec3} shift
 * @returns {FullCamera}
 */
export function shifted(camera, shift) {
  return {...camera, position: add(camera.position, shift), look_at: add(camera.look_at, shift)};
}

/**
 * Moved sideways so that `point` is in the middle, and is what it turns about.
 * @param {FullCamera} camera
 * @param {Vec3} point
 * @returns {FullCamera}
 */
export function centredOn(camera, point) {
  const {forward} = axesOf(camera);
  const from = camera.orthographic ? camera.look_at : point;
  const depth = dot(subtract(from, camera.position), forward);
  return {...camera, position: add(point, forward, -depth), look_at: point};
}

/** @param {Bounds} bounds */
function ballAround(bounds) {
  const corners = cornersOf(bounds);
  return {centre: between(corners[0], corners[7], 0.5), across: distance(corners[0], corners[7])};
}

/**
 * Showing all `factor` times as large, with `pivot` staying where it is in the picture. It stops
 * where the scene would be lost from sight or doubles would run out.
 * @param {FullCamera} camera
 * @param {number} factor
 * @param {Vec3} pivot
 * @param {Bounds} bounds
 * @returns {FullCamera}
 */
export function zoomed(camera, factor, pivot, bounds) {
  const {position, look_at, orthographic, height = 1} = camera;
  const shown = orthographic ? height : distance(position, look_at) * spreadOf(camera);
  const across = ballAround(bounds).across || shown;
  const least = Math.max(1e-5 * across, 1e-10 * length(look_at));
  const share = clamp(1 / factor, Math.min(least / shown, 1), Math.max(1e3 * across / shown, 1));
  const target = between(pivot, look_at, share);
  if (orthographic) return {...shifted(camera, subtract(target, look_at)), height: height * share};
  return {...camera, position: between(pivot, position, share), look_at: target};
}

/**
 * @param {FullCamera} camera
 * @param {number} away
 */
const positionAt = (camera, away) => add(camera.look_at, axesOf(camera).forward, -away);

/**
 * In the other kind of projection, with what is at its target as large as before.
 * @param {FullCamera} camera
 * @returns {FullCamera}
 */
export function otherProjection(camera) {
  const {orthographic, height = 1, ...rest} = camera;
  if (orthographic) return {...rest, position: positionAt(camera, height / spreadOf(camera))};
  const shown = distance(camera.position, camera.look_at) * spreadOf(camera);
  return {...rest, orthographic: true, height: shown};
}

/**
 * An orthographic camera moved back until it cuts nothing off, at whatever angle.
 * @param {FullCamera} camera
 * @param {Bounds} bounds
 * @returns {FullCamera}
 */
export function clearOf(camera, bounds) {
  const {centre, across} = ballAround(bounds);
  const needed = distance(camera.look_at, centre) + across / 2;
  if (!camera.orthographic || distance(camera.position, camera.look_at) >= needed) return camera;
  return {...camera, position: positionAt(camera, 2 * needed)};
}

/**
 * One eye of an orthographic stereo pair, which is turned. It stands to `camera` as `eye` does to
 * the camera that was `drawn`.
 * @param {FullCamera} camera
 * @param {FullCamera} drawn
 * @param {import('../protocol').Projection} eye
 * @returns {FullCamera}
 */
function turnedEyeOf(camera, drawn, eye) {
  const [from, to] = [axesOf(drawn), axesOf(camera)];
  /** @param {Vec3} axis */
  const carried = axis =>
      add(add(scaled(to.right, dot(axis, from.right)), to.up, dot(axis, from.up)), to.forward,
          dot(axis, from.forward));
  const focus = distance(camera.position, camera.look_at);
  const position = add(camera.look_at, carried(eye.forward), -focus);
  return {...camera, position, up: carried(eye.up)};
}

/**
 * The lens of the eye that stands to `camera` as that of a frame does to the frame's camera.
 * @param {FullCamera} camera
 * @param {import('../protocol').Size} size
 * @param {FullCamera} drawn
 * @param {import('../protocol').Projection} eye
 */
export function lensOfEye(camera, size, drawn, eye) {
  if (eye.orthographic) return Lens.of(turnedEyeOf(camera, drawn, eye), size);
  const lens = Lens.of(camera, size);
  if (camera.orthographic) return lens;
  return lens.aside(eye.shift[0] / eye.focal, distance(camera.position, camera.look_at));
}
