#pragma once

#include "gl/opengl.h"
#include "weft/frame.h"

namespace weft::gl {

/// A pixel buffer and its fence, for one frame after another.
class ReadBack {
 public:
  ReadBack() { glGenBuffers(1, &buffer_); }
  ReadBack(const ReadBack&) = delete;
  ReadBack& operator=(const ReadBack&) = delete;
  ~ReadBack();

  /// Queues the copy of `area` from the framebuffer that is bound for drawing, or throws if the
  /// frame cannot be read from it. The last image() ends here.
  void start(const Frame& frame, Rect area);
  /// Whether image() would not wait.
  [[nodiscard]] bool arrived() const;
  /// It points into the buffer. Once for each start().
  [[nodiscard]] PartialImage image();

 private:
  GLuint buffer_ = 0;
  GLsizeiptr capacity_ = 0;
  GLsync fence_ = nullptr;
  bool mapped_ = false;
  Rect area_;
  GLsizeiptr color_bytes_ = 0, depth_bytes_ = 0;
};

}  // namespace weft::gl
