#include "gl/read_back.h"

#include <utility>

#include "core/error.h"
#include "gl/settings.h"

namespace weft::gl {
namespace {

void bind_for_packing(Settings& settings, GLuint buffer) {
  settings.bind(GL_PIXEL_PACK_BUFFER_BINDING, glBindBuffer, GL_PIXEL_PACK_BUFFER, buffer);
}

bool has_depth_buffer() {
  GLint kind = GL_NONE;
  glGetFramebufferAttachmentParameteriv(
      GL_DRAW_FRAMEBUFFER, integer(GL_DRAW_FRAMEBUFFER_BINDING) ? GL_DEPTH_ATTACHMENT : GL_DEPTH,
      GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &kind);
  return kind != GL_NONE;
}

void check_framebuffer(const Frame& frame) {
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    fail_usage("the framebuffer is not complete");
  if (integer(GL_DRAW_BUFFER0) == GL_NONE) fail_usage("the framebuffer has no colours");
  if (integer(GL_SAMPLE_BUFFERS) > 0)
    fail_usage(
        "the framebuffer is multisampled, which would leave fringes where ranks meet\n"
        "  Draw a larger frame with one sample a pixel, and shrink the result.");
  if (frame.merge != Operator::nearest) return;
  if (!has_depth_buffer()) fail_usage("the framebuffer has no depths to composite by");
  GLfloat clear_depth = 1;
  glGetFloatv(GL_DEPTH_CLEAR_VALUE, &clear_depth);
  if (clear_depth < 1)
    fail_usage("depths are cleared to {}, but the adapter needs 1 for empty and less for nearer",
               clear_depth);
}

}  // namespace

ReadBack::~ReadBack() {
  glDeleteSync(fence_);
  glDeleteBuffers(1, &buffer_);
}

void ReadBack::start(const Frame& frame, Rect area) {
  check_framebuffer(frame);
  area_ = area;
  const std::int64_t pixels = Extent{area.width(), area.height()}.pixels();
  color_bytes_ = pixels * pixel_bytes(frame.format);
  depth_bytes_ = frame.merge == Operator::nearest ? pixels * GLsizeiptr{sizeof(float)} : 0;
  if (area.empty()) return;

  Settings settings;
  bind_for_packing(settings, buffer_);
  if (std::exchange(mapped_, false)) glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
  if (color_bytes_ + depth_bytes_ > capacity_) {
    // For the whole frame, as what is drawn changes with the camera.
    capacity_ = (color_bytes_ + depth_bytes_) / pixels * frame.size.pixels();
    glBufferData(GL_PIXEL_PACK_BUFFER, capacity_, nullptr, GL_STREAM_READ);
  }
  settings.bind(GL_READ_FRAMEBUFFER_BINDING, glBindFramebuffer, GL_READ_FRAMEBUFFER,
                integer(GL_DRAW_FRAMEBUFFER_BINDING));
  settings.choose(GL_READ_BUFFER, glReadBuffer, integer(GL_DRAW_BUFFER0));
  for (const GLenum name :
       {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_PACK_SWAP_BYTES})
    settings.store(name, 0);
  settings.store(GL_PACK_ALIGNMENT, 4);
  const auto read = [&](GLenum channels, GLenum type, GLsizeiptr offset) {
    glReadPixels(area.left, frame.size.height - area.bottom, area.width(), area.height(), channels,
                 type, reinterpret_cast<void*>(offset));  // NOLINT(performance-no-int-to-ptr)
  };
  read(layout_of(frame.format).channels, layout_of(frame.format).type, 0);
  if (depth_bytes_ > 0) read(GL_DEPTH_COMPONENT, GL_FLOAT, color_bytes_);
  fence_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFlush();
}

bool ReadBack::arrived() const {
  return !fence_ || glClientWaitSync(fence_, 0, 0) != GL_TIMEOUT_EXPIRED;
}

PartialImage ReadBack::image() {
  if (area_.empty()) return {};
  glDeleteSync(std::exchange(fence_, nullptr));
  Settings settings;
  bind_for_packing(settings, buffer_);
  // Mapping waits for the copy.
  const auto* bytes = static_cast<const std::byte*>(
      glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, color_bytes_ + depth_bytes_, GL_MAP_READ_BIT));
  if (!bytes) {
    capacity_ = 0;
    fail("OpenGL could not read {}x{} pixels back (error {:#x})", area_.width(), area_.height(),
         glGetError());
  }
  mapped_ = true;
  PartialImage image{.color = {bytes}, .area = area_, .bottom_up = true};
  if (depth_bytes_ > 0) image.depth.data = reinterpret_cast<const float*>(bytes + color_bytes_);
  return image;
}

}  // namespace weft::gl
