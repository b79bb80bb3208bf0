// A depth buffer holds nearness here: 0 is empty, and the greater wins.

import {skirt} from './relief.js';

/** @typedef {{vertex: string, fragment: string}} Shader */

/** `place` has the left, top, right and bottom in clip space. */
const rectangle = `
  uniform vec4 place;
  out vec2 uv;
  void main() {
    uv = vec2(gl_VertexID >> 1, gl_VertexID & 1);
    gl_Position = vec4(mix(place.xy, place.zw, uv), 0, 1);
  }`;

/** @type {Shader} */
export const flat = {
  vertex: rectangle,
  fragment: `
    uniform sampler2D picture;
    in vec2 uv;
    out vec4 color;
    void main() { color = texture(picture, uv); }`,
};

/** @type {Shader} */
export const flatWithDepth = {
  vertex: rectangle,
  fragment: `
    uniform sampler2D picture;
    uniform highp sampler2D nearness;
    uniform mat4 reprojection;
    in vec2 uv;
    out vec4 color;
    void main() {
      color = texture(picture, uv);
      float value = texture(nearness, uv).r;
      vec4 clip = reprojection * vec4(uv, value, 1);
      gl_FragDepth = value > 0.0 ? 0.5 + 0.5 * clip.z / clip.w : 0.0;
    }`,
};

/** @type {Shader} */
export const relief = {
  vertex: `
    uniform mat4 reprojection;
    uniform bool guess;
    layout(location = 0) in vec3 vertex;
    out vec2 uv;
    void main() {
      uv = vertex.xy;
      gl_Position = reprojection * vec4(vertex, 1);
      if (guess) gl_Position.z = -0.999999 * gl_Position.w;
    }`,
  fragment: `
    uniform sampler2D picture;
    uniform vec3 background;
    in vec2 uv;
    out vec4 color;
    void main() {
      vec2 outside = (abs(uv - 0.5) - 0.5) / ${skirt};
      float faded = clamp(max(outside.x, outside.y), 0.0, 1.0);
      color = vec4(mix(texture(picture, uv).rgb, background, faded), 1);
    }`,
};

/**
 * For strokes, dots and fills. `shape` has the way from the middle in pixels, and the radius that
 * is coloured. Around that lies a white rim.
 * @type {Shader}
 */
export const marks = {
  vertex: `
    layout(location = 0) in vec3 place;
    layout(location = 1) in vec3 vertexShape;
    layout(location = 2) in vec4 vertexPaint;
    out vec3 shape;
    out vec4 paint;
    void main() {
      shape = vertexShape;
      paint = vertexPaint;
      gl_Position = vec4(place, 1);
    }`,
  fragment: `
    uniform float rim;
    uniform float opacity;
    in vec3 shape;
    in vec4 paint;
    out vec4 color;
    void main() {
      float inside = shape.z + 0.5 - length(shape.xy);
      float covered = clamp(inside + rim, 0.0, 1.0);
      float coloured = clamp(inside, 0.0, 1.0) / max(covered, 1e-3);
      color = vec4(mix(vec3(1), paint.rgb, coloured), covered * paint.a * opacity);
    }`,
};
