import {Mesh, Program, Texture} from './gl_kit.js';
import * as shaders from './shaders.js';
import {rimWidth} from './sketch.js';

/** @typedef {import('./screen.js').Display} Display */
/** @typedef {import('./screen.js').Pane} Pane */
/** @typedef {import('../protocol').Size} Size */

const hiddenOpacity = 0.22;

/**
 * A mark's triangles, as the `marks` shader takes them.
 * @param {import('./sketch.js').Mark} mark
 * @param {Size} size
 * @param {number} rim
 */
function trianglesOf({points, radius, color}, [width, height], rim) {
  const reach = radius + rim + 1;
  /** @type {(point: number[], dx: number, dy: number, shape: number[]) => number[]} */
  const vertex = ([x, y, nearness], dx, dy, shape) =>
      [2 * (x + dx) / width - 1, 1 - 2 * (y + dy) / height, 2 * nearness - 1, ...shape, ...color];
  const [a, b] = points;
  const square = [[-reach, -reach], [-reach, reach], [reach, reach], [reach, -reach]];
  let corners;
  if (points.length === 1) {
    corners = square.map(([dx, dy]) => vertex(a, dx, dy, [dx, dy, radius]));
  } else if (points.length === 2) {
    const angle = Math.atan2(b[1] - a[1], b[0] - a[0]);
    const [nx, ny] = [-Math.sin(angle), Math.cos(angle)];
    corners = square.map(
        ([end, side]) => vertex(end < 0 ? a : b, nx * side, ny * side, [0, side, radius]));
  } else {
    corners = points.map(point => vertex(point, 0, 0, [0, 0, 1]));
  }
  const fan = corners;
  return fan.slice(2).flatMap((corner, index) => [...fan[0], ...fan[index + 1], ...corner]);
}

/** All that is lost with a context. */
class Painter {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.flat = new Program(gl, shaders.flat);
    this.flatWithDepth = new Program(gl, shaders.flatWithDepth);
    this.relief = new Program(gl, shaders.relief);
    this.marks = new Program(gl, shaders.marks);
    this.eyes = [0, 1].map(
        () => ({picture: new Texture(gl), nearness: new Texture(gl), relief: new Mesh(gl, [3])}));
    /** @type {Texture[]} */
    this.stickers = [];
    this.markMesh = new Mesh(gl, [3, 3, 4]);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.disable(gl.DITHER);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearDepth(0);
  }

  /** @param {Display} display */
  draw(display) {
    const {gl} = this;
    const {size, panes, stickers, background: [red, green, blue]} = display;
    gl.depthMask(true);
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    panes.forEach((pane, index) => {
      gl.viewport(index * size[0], 0, ...size);
      gl.disable(gl.BLEND);
      gl.depthMask(true);
      if (pane.moved && pane.eye.relief)
        this.drawRelief(pane, pane.eye.relief, index, display.background);
      else
        this.drawFlat(pane, index, size);
      gl.enable(gl.BLEND);
      gl.depthMask(false);
      if (pane.marks.length > 0) this.drawMarks(pane.marks, display);
      gl.depthFunc(gl.ALWAYS);
      stickers.forEach(({picture, left, top}, slot) => {
        if (slot === this.stickers.length) this.stickers.push(new Texture(gl));
        this.stickers[slot].bind(0, picture, false);
        this.drawRectangle(this.flat, [left, top, picture.width, picture.height], size);
      });
    });
  }

  /**
   * @param {Pane} pane
   * @param {number} index
   * @param {Size} size
   */
  drawFlat({eye, source, lens, place, marks}, index, size) {
    const {gl} = this;
    const textures = this.eyes[index];
    textures.picture.bind(0, eye.picture, String(source.size) !== String(size));
    gl.depthFunc(gl.ALWAYS);
    if (!eye.nearness || marks.length === 0) {
      gl.depthMask(false);
      return this.drawRectangle(this.flat, place, size);
    }
    const program = this.flatWithDepth;
    program.use();
    textures.nearness.bind(1, eye.nearness, false);
    gl.uniform1i(program.uniform('nearness'), 1);
    gl.uniformMatrix4fv(program.uniform('reprojection'), false, source.reprojectionTo(lens));
    this.drawRectangle(program, place, size);
  }

  /**
   * @param {Program} program
   * @param {number[]} place
   * @param {Size} size
   */
  drawRectangle(program, [left, top, width, height], size) {
    const {gl} = this;
    const [x, y] = size.map(pixels => 2 / pixels);
    program.use();
    gl.uniform4f(
        program.uniform('place'), left * x - 1, 1 - top * y, (left + width) * x - 1,
        1 - (top + height) * y);
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  /**
   * @param {Pane} pane
   * @param {import('./relief.js').Relief} relief
   * @param {number} index
   * @param {number[]} background
   */
  drawRelief({eye, source, lens}, {vertices, strips, surfaceCount}, index, background) {
    const {gl, relief: program} = this;
    program.use();
    this.eyes[index].picture.bind(0, eye.picture, true);
    this.eyes[index].relief.bind(vertices, strips);
    gl.uniformMatrix4fv(program.uniform('reprojection'), false, source.reprojectionTo(lens));
    gl.uniform3fv(program.uniform('background'), background);
    gl.depthFunc(gl.GEQUAL);
    gl.uniform1i(program.uniform('guess'), 0);
    gl.drawElements(gl.TRIANGLE_STRIP, surfaceCount, gl.UNSIGNED_INT, 0);
    // A gap that closes folds its quads over.
    gl.enable(gl.CULL_FACE);
    gl.depthMask(false);
    gl.uniform1i(program.uniform('guess'), 1);
    const guessCount = strips.length - surfaceCount;
    gl.drawElements(gl.TRIANGLE_STRIP, guessCount, gl.UNSIGNED_INT, 4 * surfaceCount);
    gl.disable(gl.CULL_FACE);
  }

  /**
   * @param {import('./sketch.js').Mark[]} marks
   * @param {Display} display
   */
  drawMarks(marks, {size, density}) {
    const {gl, marks: program} = this;
    const rim = rimWidth * density;
    const vertices = new Float32Array(marks.flatMap(mark => trianglesOf(mark, size, rim)));
    program.use();
    this.markMesh.bind(vertices);
    gl.uniform1f(program.uniform('rim'), rim);
    for (const [test, opacity] of [[gl.LESS, hiddenOpacity], [gl.GEQUAL, 1]]) {
      gl.depthFunc(test);
      gl.uniform1f(program.uniform('opacity'), opacity);
      gl.drawArrays(gl.TRIANGLES, 0, vertices.length / this.markMesh.floatsAVertex);
    }
  }
}

/** Reprojects frames with WebGL2, and hides marks by their depth. */
export class GlScreen {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {() => void} onRestored
   */
  constructor(gl, onRestored) {
    this.gl = gl;
    this.largestSide = /** @type {number} */ (gl.getParameter(gl.MAX_TEXTURE_SIZE));
    const names = gl.getExtension('WEBGL_debug_renderer_info');
    const renderer = gl.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : gl.RENDERER);
    this.reliefQuads = /swiftshader|llvmpipe|software|basic render/i.test(renderer) ? 2e4 : 15e4;
    this.painter = new Painter(gl);
    // Without this a context is never restored.
    gl.canvas.addEventListener('webglcontextlost', event => event.preventDefault());
    gl.canvas.addEventListener('webglcontextrestored', () => {
      this.painter = new Painter(gl);
      onRestored();
    });
  }

  /** @param {Display} display */
  draw(display) {
    if (!this.gl.isContextLost()) this.painter.draw(display);
  }
}
