import {GlScreen} from './gl_screen.js';
import {PlainScreen} from './plain_screen.js';

/**
 * @typedef {object} Pane What one eye sees.
 * @property {import('../decode/frames.js').Eye} eye
 * @property {import('./lens.js').Lens} source The frame's.
 * @property {import('./lens.js').Lens} lens The viewer's.
 * @property {boolean} moved Whether their cameras differ.
 * @property {number[]} place The frame's left, top, width and height if they do not.
 * @property {import('./sketch.js').Mark[]} marks
 *
 * @typedef {object} Display All that is on the canvas.
 * @property {import('../protocol').Size} size Of each pane. They stand side by side.
 * @property {number} density Pixels to a CSS pixel.
 * @property {Pane[]} panes
 * @property {import('../decode/frames.js').Sticker[]} stickers
 * @property {number[]} background
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} onBlank Called when it must be drawn again.
 */
export function screenOn(canvas, onBlank) {
  const gl = canvas.getContext('webgl2', {alpha: false, antialias: false});
  return gl ? new GlScreen(gl, onBlank) : new PlainScreen(canvas);
}
