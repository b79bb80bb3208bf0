#include "frame/canvas.h"

#include "core/trace.h"
#include "frame/canvas_jobs.h"
#include "image/pixel_runs.h"

namespace weft {

void Canvas::stack(BlendImage& image) {
  if (translucent_.drawn.empty()) return std::swap(translucent_, image);
  const Rect pixels = translucent_.drawn.joined(image.drawn);
  const StackJob job{translucent_.size.width,
                     pixels,
                     translucent_.pixels.data(),
                     translucent_.drawn,
                     {image.pixels.data(), image.drawn}};
  launch_pixel_runs(device_, job, pixels);
  translucent_.drawn = pixels;
}

void Canvas::resolve(const DepthImage& opaque, Rgba8 background, int sample, int samples) {
  const TraceSpan span("resolve");
  const Extent size = translucent_.size;
  picture_.ensure(device_, size.pixels());
  sums_.ensure(device_, samples > 1 ? size.pixels() : 0);
  const ResolveJob job{size,
                       {translucent_.pixels.data(), translucent_.drawn},
                       {opaque.color.data(), opaque.drawn},
                       background,
                       sample,
                       samples,
                       sums_.data(),
                       picture_.data()};
  launch_pixel_runs(device_, job, Rect::of(size));
}

std::span<Rgba8> Canvas::picture() {
  if (!picture_.on_gpu()) return picture_.span();
  const TraceSpan span("read-back");
  read_back_.ensure(Device::scalar, picture_.size());
  read_back_.copy_from(picture_);
  return read_back_.span();
}

}  // namespace weft
