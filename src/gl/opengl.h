#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include "weft/image.h"

namespace weft::gl {

[[nodiscard]] inline GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

/// A PixelFormat in OpenGL's words.
struct Layout {
  GLint texture;
  GLenum channels, type;
};

[[nodiscard]] constexpr Layout layout_of(PixelFormat format) {
  switch (format) {
    case PixelFormat::rgba8: return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case PixelFormat::rgba16: return {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT};
    case PixelFormat::rgba32f: return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
    default: return {GL_R32F, GL_RED, GL_FLOAT};
  }
}

}  // namespace weft::gl
