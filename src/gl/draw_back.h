#pragma once

#include "gl/opengl.h"
#include "weft/gl.h"

namespace weft::gl {

/// See Adapter::draw().
class DrawBack {
 public:
  DrawBack();
  DrawBack(const DrawBack&) = delete;
  DrawBack& operator=(const DrawBack&) = delete;
  ~DrawBack();

  void draw(const Result& result, Rect shown);

 private:
  /// It only grows.
  struct Texture {
    GLuint name = 0;
    Extent size;
    PixelFormat format = PixelFormat::rgba8;

    /// It is bound. `part` lies within `area`, which the array covers.
    void upload(const void* data, std::ptrdiff_t row_stride, PixelFormat, Rect area, Rect part);
  };

  GLuint program_ = 0, no_vertices_ = 0;
  Texture color_, depth_;
};

}  // namespace weft::gl
