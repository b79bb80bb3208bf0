import {add, cross, distance, dot, normalized, radians, scaled, subtract} from './vectors.js';

/** @typedef {import('../protocol').FullCamera} FullCamera */
/** @typedef {import('../protocol').Projection} Projection */
/** @typedef {import('../protocol').Size} Size */
/** @typedef {import('../protocol').Vec3} Vec3 */
/** @typedef {[number, number]} Pixel */

/** @param {FullCamera} camera */
export function axesOf({position, look_at, up}) {
  const forward = normalized(subtract(look_at, position));
  const right = normalized(cross(forward, normalized(up)));
  return {right, up: cross(right, forward), forward};
}

/**
 * The height that a perspective camera shows at a distance of 1, before its zoom.
 * @param {FullCamera} camera
 */
export function spreadOf({fov}) {
  return 2 * Math.tan(radians(fov) / 2);
}

/** A Projection onto a picture of some size. A point's *depth* is its z there. */
export class Lens {
  /**
   * @param {Projection} projection
   * @param {Size} size
   */
  constructor(projection, size) {
    this.projection = projection;
    this.size = size;
  }

  /**
   * It shows things where the server does. Its range of depths is its own, and suits a depth
   * buffer of 24 bits.
   * @param {FullCamera} camera
   * @param {Size} size
   */
  static of(camera, size) {
    const {position, orthographic = false, height = 1, zoom = 1} = camera;
    const focus = distance(position, camera.look_at);
    const reach = Math.max(1000 * height / zoom, 2 * focus);
    const depths = orthographic ? {near_z: focus - reach, far_z: focus + reach} :
                                  {near_z: focus / 500, far_z: Infinity};
    const focal = zoom * size[1] / (orthographic ? height : spreadOf(camera));
    return new Lens(
        {eye: position, ...axesOf(camera), orthographic, focal, ...depths, shift: [0, 0]}, size);
  }

  /**
   * One eye of a stereo pair whose axes are parallel. As for both, what is `focus` away stays at
   * its pixel.
   * @param {number} slope The eye's way to the right, over `focus`.
   * @param {number} focus
   */
  aside(slope, focus) {
    const {eye, right, focal} = this.projection;
    const shift = /** @type {Pixel} */ ([slope * focal, 0]);
    return new Lens({...this.projection, eye: add(eye, right, slope * focus), shift}, this.size);
  }

  /** The pixel that lies straight ahead. */
  get centre() {
    return this.size.map((pixels, axis) => pixels / 2 + this.projection.shift[axis]);
  }

  /**
   * A direction's parts to the right, up and ahead.
   * @param {Vec3} direction
   * @returns {Vec3}
   */
  inView(direction) {
    const {right, up, forward} = this.projection;
    return [dot(direction, right), dot(direction, up), dot(direction, forward)];
  }

  /** @param {Vec3} parts To the right, up and ahead. */
  inScene([x, y, z]) {
    const {right, up, forward} = this.projection;
    return add(add(scaled(right, x), up, y), forward, z);
  }

  /** @param {Vec3} point */
  depthOf(point) {
    return dot(subtract(point, this.projection.eye), this.projection.forward);
  }

  /** @param {number} nearness */
  depthAt(nearness) {
    const {orthographic, near_z, far_z} = this.projection;
    return orthographic ? far_z - nearness * (far_z - near_z) : near_z / nearness;
  }

  /** @param {number} depth */
  nearnessAt(depth) {
    const {orthographic, near_z, far_z} = this.projection;
    return orthographic ? (far_z - depth) / (far_z - near_z) : near_z / depth;
  }

  /**
   * The length in the scene that one pixel spans.
   * @param {number} depth
   */
  pixelAt(depth) {
    return (this.projection.orthographic ? 1 : depth) / this.projection.focal;
  }

  /**
   * @param {Vec3} point
   * @returns {Vec3} Its pixel and its depth.
   */
  project(point) {
    const [x, y, depth] = this.inView(subtract(point, this.projection.eye));
    const pixel = this.pixelAt(depth);
    const {centre} = this;
    return [centre[0] + x / pixel, centre[1] - y / pixel, depth];
  }

  /**
   * @param {Pixel | Vec3} place
   * @param {number} depth
   */
  unproject([x, y], depth) {
    const pixel = this.pixelAt(depth);
    const {centre} = this;
    const offset = this.inScene([(x - centre[0]) * pixel, (centre[1] - y) * pixel, depth]);
    return add(this.projection.eye, offset);
  }

  /**
   * The matrix, column by column, that takes (u, v, nearness, 1) of this picture to `target`'s clip
   * space, where a depth buffer then holds nearness. u and v run from 0 at the top left to 1.
   * Only differences of positions enter it, so floats suffice at any offset and scale.
   * @param {Lens} target
   */
  reprojectionTo(target) {
    const from = this.projection;
    const to = target.projection;
    const [width, height] = this.size.map(pixels => pixels / from.focal);
    const [left, above] = this.centre.map(pixels => pixels / from.focal);
    // Homogeneous points of this view, for u, v, nearness and 1.
    const columns = [
      [width, 0, 0, 0],
      [0, -height, 0, 0],
      from.orthographic ? [0, 0, from.near_z - from.far_z, 0] : [0, 0, 0, 1 / from.near_z],
      [-left, above, ...(from.orthographic ? [from.far_z, 1] : [1, 0])],
    ];
    const shift = subtract(from.eye, to.eye);
    const matrix = columns.flatMap(([right, up, ahead, weight]) => {
      const [x, y, z] = target.inView(add(this.inScene([right, up, ahead]), shift, weight));
      const w = to.orthographic ? weight : z;
      const nearness =
          to.orthographic ? (to.far_z * weight - z) / (to.far_z - to.near_z) : to.near_z * weight;
      const [across, down] = target.size.map(pixels => 2 * to.focal / pixels);
      const [aside, below] = to.shift.map((pixels, axis) => 2 * pixels / target.size[axis]);
      return [across * x + aside * w, down * y - below * w, 2 * nearness - w, w];
    });
    const largest = Math.max(...matrix.map(Math.abs));
    return matrix.map(entry => entry / largest);
  }
}
