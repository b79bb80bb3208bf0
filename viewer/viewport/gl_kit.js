// What WebGL needs spelt out.

/** @typedef {WebGL2RenderingContext} Gl */

export class Program {
  /**
   * @param {Gl} gl
   * @param {import('./shaders.js').Shader} source
   */
  constructor(gl, {vertex, fragment}) {
    this.gl = gl;
    this.program = /** @type {WebGLProgram} */ (gl.createProgram());
    /** @type {Map<string, WebGLUniformLocation | null>} */
    this.locations = new Map();
    this.attach(gl.VERTEX_SHADER, vertex);
    this.attach(gl.FRAGMENT_SHADER, fragment);
    gl.linkProgram(this.program);
  }

  /**
   * @private
   * @param {number} stage
   * @param {string} source
   */
  attach(stage, source) {
    const shader = this.gl.createShader(stage);
    if (!shader) return;  // The context is lost again.
    this.gl.shaderSource(shader, `#version 300 es\nprecision highp float;${source}`);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  use() {
    this.gl.useProgram(this.program);
  }

  /** @param {string} name */
  uniform(name) {
    if (!this.locations.has(name))
      this.locations.set(name, this.gl.getUniformLocation(this.program, name));
    return this.locations.get(name) || null;
  }
}

/** A texture that is filled only when it is needed for something other than it holds. */
export class Texture {
  /** @param {Gl} gl */
  constructor(gl) {
    this.gl = gl;
    this.texture = gl.createTexture();
    /** @type {object | null} */
    this.content = null;
  }

  /**
   * @param {number} unit
   * @param {import('../decode/frames.js').Picture | import('./relief.js').Nearness} content
   * @param {boolean} smooth
   */
  bind(unit, content, smooth) {
    const {gl} = this;
    const target = gl.TEXTURE_2D;
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, this.texture);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(target, filter, smooth ? gl.LINEAR : gl.NEAREST);
    if (content === this.content) return;
    this.content = content;
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
      gl.texParameteri(target, wrap, gl.CLAMP_TO_EDGE);
    if ('values' in content) {
      const {width, height, values} = content;
      gl.texImage2D(target, 0, gl.R32F, width, height, 0, gl.RED, gl.FLOAT, values);
    } else {
      gl.texImage2D(
          target, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, /** @type {TexImageSource} */ (content));
    }
  }
}

/** Vertices of floats, and perhaps indices. */
export class Mesh {
  /**
   * @param {Gl} gl
   * @param {number[]} attributes How many floats each has.
   */
  constructor(gl, attributes) {
    this.gl = gl;
    this.array = gl.createVertexArray();
    this.buffer = gl.createBuffer();
    /** @type {Float32Array | null} */
    this.vertices = null;
    this.floatsAVertex = attributes.reduce((a, b) => a + b);
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    let offset = 0;
    attributes.forEach((floats, location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, floats, gl.FLOAT, false, 4 * this.floatsAVertex, offset);
      offset += 4 * floats;
    });
  }

  /**
   * @param {Float32Array} vertices
   * @param {Uint32Array} [indices]
   */
  bind(vertices, indices) {
    const {gl} = this;
    gl.bindVertexArray(this.array);
    if (vertices === this.vertices) return;
    this.vertices = vertices;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.DYNAMIC_DRAW);
    if (indices) gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.DYNAMIC_DRAW);
  }
}
