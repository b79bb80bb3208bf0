#include "gl/draw_back.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "core/error.h"
#include "gl/settings.h"

namespace weft::gl {
namespace {

constexpr const char* cover_viewport = R"(#version 330 core
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0.5, 1);
})";

// A `row` is the framebuffer's row of a texture's first, and the direction of its next.
constexpr const char* copy_pixel = R"(#version 330 core
uniform sampler2D colors, depths;
uniform int left;
uniform ivec2 color_row, depth_row;
uniform bool with_depth;
out vec4 color;

vec4 fetch(sampler2D image, ivec2 row) {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  return texelFetch(image, ivec2(pixel.x - left, (pixel.y - row.x) * row.y), 0);
}

void main() {
  float depth = with_depth ? fetch(depths, depth_row).r : 0.0;
  if (depth >= 1.0) discard;
  gl_FragDepth = depth;
  color = fetch(colors, color_row);
})";

GLuint linked_program() {
  const GLuint program = glCreateProgram();
  for (const auto& [kind, source] :
       {std::pair{GL_VERTEX_SHADER, cover_viewport}, {GL_FRAGMENT_SHADER, copy_pixel}}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked) return program;
  std::array<char, 512> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  glDeleteProgram(program);
  fail("OpenGL refuses the shaders that draw a result: {}", log.data());
}

}  // namespace

DrawBack::DrawBack() : program_(linked_program()) {
  glGenVertexArrays(1, &no_vertices_);
  glGenTextures(1, &color_.name);
  glGenTextures(1, &depth_.name);
}

DrawBack::~DrawBack() {
  glDeleteTextures(1, &depth_.name);
  glDeleteTextures(1, &color_.name);
  glDeleteVertexArrays(1, &no_vertices_);
  glDeleteProgram(program_);
}

void DrawBack::Texture::upload(const void* data, std::ptrdiff_t row_stride, PixelFormat wanted,
                               Rect area, Rect part) {
  const Layout layout = layout_of(wanted);
  if (part.width() > size.width || part.height() > size.height || wanted != format) {
    size = {std::max(size.width, area.width()), std::max(size.height, area.height())};
    format = wanted;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, layout.texture, size.width, size.height, 0, layout.channels,
                 layout.type, nullptr);
  }
  // OpenGL takes rows only in ascending memory.
  const int lowest_row = (row_stride > 0 ? part.top : part.bottom - 1) - area.top;
  const std::ptrdiff_t pixel = pixel_bytes(format);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<GLint>(std::abs(row_stride) / pixel));
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, part.width(), part.height(), layout.channels, layout.type,
                  static_cast<const std::byte*>(data) + lowest_row * row_stride +
                      (part.left - area.left) * pixel);
}

void DrawBack::draw(const Result& result, Rect shown) {
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program_, name); };
  for (const OutputImage& piece : result.composite.pieces()) {
    const Rect part = piece.area.within(result.composite.drawn()).within(shown);
    if (part.empty()) continue;
    const int left = part.left - shown.left, bottom = shown.bottom - part.bottom;

    Settings settings;
    settings.pass_fragments(!piece.depth.data);
    settings.viewport(left, bottom, {part.width(), part.height()});
    settings.choose(GL_CURRENT_PROGRAM, glUseProgram, program_);
    settings.choose(GL_VERTEX_ARRAY_BINDING, glBindVertexArray, no_vertices_);
    settings.bind(GL_PIXEL_UNPACK_BUFFER_BINDING, glBindBuffer, GL_PIXEL_UNPACK_BUFFER, 0);
    for (const GLenum name :
         {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SWAP_BYTES})
      settings.store(name, 0);
    settings.store(GL_UNPACK_ALIGNMENT, 4);

    const auto show = [&](Texture& texture, const auto& array, PixelFormat format,
                          const char* row) {
      const auto* top = static_cast<const std::byte*>(static_cast<const void*>(array.data));
      std::ptrdiff_t down = array.row_stride;
      if (piece.bottom_up) top += (piece.area.height() - 1) * std::exchange(down, -down);
      texture.upload(top, down, format, piece.area, part);
      glUniform2i(uniform(row), down > 0 ? bottom + part.height() - 1 : bottom, down > 0 ? -1 : 1);
    };
    settings.bind_texture(0, color_.name);
    show(color_, piece.color, result.format, "color_row");
    settings.bind_texture(1, depth_.name);
    if (piece.depth.data) show(depth_, piece.depth, PixelFormat::float32, "depth_row");
    glUniform1i(uniform("depths"), 1);
    glUniform1i(uniform("left"), left);
    glUniform1i(uniform("with_depth"), piece.depth.data != nullptr);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
}

}  // namespace weft::gl
