import {centredOn, orbited, shifted, zoomed} from './camera.js';
import {Lens} from './lens.js';
import {between, scaled} from './vectors.js';

/** @typedef {import('../protocol').FullCamera} FullCamera */
/** @typedef {import('../protocol').Vec3} Vec3 */
/** @typedef {import('./lens.js').Pixel} Pixel */

const glideMs = 200;

/**
 * The point of a frame that another lens shows at a pixel.
 * @param {import('./screen.js').Pane} pane
 * @param {Lens} lens
 * @param {Pixel} pixel
 * @param {number} depth A first guess.
 */
function surfaceAt({eye: {nearness}, source}, lens, pixel, depth) {
  if (!nearness) return null;
  const {width, height, values} = nearness;
  // The first round is right unless the camera has moved since the frame.
  for (let round = 0; round < 3; ++round) {
    const place = source.project(lens.unproject(pixel, depth));
    const column = Math.floor(place[0] / source.size[0] * width);
    const row = Math.floor(place[1] / source.size[1] * height);
    const value = column >= 0 && column < width && values[row * width + column];
    if (!value) return null;
    depth = lens.depthOf(source.unproject(place, source.depthAt(value)));
  }
  return depth > 0 ? lens.unproject(pixel, depth) : null;
}

/** Moves the camera by what happens in the picture. It needs a first frame. */
export class Navigation {
  /**
   * @param {import('./steering.js').Steering} steering
   * @param {() => import('./screen.js').Pane} pane What is shown.
   */
  constructor(steering, pane) {
    this.steering = steering;
    this.pane = pane;
  }

  get camera() {
    return /** @type {FullCamera} */ (this.steering.camera);
  }

  get lens() {
    return Lens.of(this.camera, this.pane().lens.size);
  }

  /** @param {Pixel} pixel */
  surfaceAt(pixel) {
    const {lens} = this;
    return surfaceAt(this.pane(), lens, pixel, lens.depthOf(this.camera.look_at));
  }

  /**
   * What shows at a pixel, or else the point there that is as far as the camera's target.
   * @param {Pixel} pixel
   */
  pointAt(pixel) {
    const {lens} = this;
    return this.surfaceAt(pixel) || lens.unproject(pixel, lens.depthOf(this.camera.look_at));
  }

  /**
   * The scene turns to the right and down by these angles.
   * @param {number[]} angles
   */
  orbit([right, down]) {
    this.steering.move(orbited(this.camera, -right, down));
  }

  /**
   * @param {number[]} pixels How far `anchor` goes to the right and down.
   * @param {Vec3} anchor
   */
  pan([right, down], anchor = this.camera.look_at) {
    const {lens} = this;
    const shift = scaled(lens.inScene([-right, down, 0]), lens.pixelAt(lens.depthOf(anchor)));
    this.steering.move(shifted(this.camera, shift));
  }

  /**
   * @param {number} factor
   * @param {Vec3} pivot
   */
  zoom(factor, pivot = this.camera.look_at) {
    this.steering.move(zoomed(this.camera, factor, pivot, this.steering.bounds));
  }

  /**
   * Glides there, unless something else moves the camera meanwhile.
   * @param {Vec3} point
   */
  async centreOn(point) {
    const [from, to] = [this.camera, centredOn(this.camera, point)];
    const start = performance.now();
    const calm = matchMedia('(prefers-reduced-motion: reduce)').matches;
    for (let time = 0; time < 1 && !calm; time = (performance.now() - start) / glideMs) {
      const share = time * time * (3 - 2 * time);
      const position = between(from.position, to.position, share);
      this.steering.move({...to, position, look_at: between(from.look_at, to.look_at, share)});
      const left = this.camera;
      await new Promise(requestAnimationFrame);
      if (this.camera !== left) return;
    }
    this.steering.move(to);
  }
}
