#include "frame/canvas.h"

#include "core/trace.h"
#include "frame/canvas_jobs.h"
#include "image/pixel_runs.h"

namespace weft {

void FrameCanvas::begin(const View& view) {
  view_ = view;
  translucent_.drawn = translucent_.soundings.drawn = {};
}

void FrameCanvas::stack(BlendImage& image) {
  stack(translucent_, image);
  stack(translucent_.soundings, image.soundings);
}

void FrameCanvas::stack(PlainImage<Rgba16>& front, PlainImage<Rgba16>& behind) const {
  if (behind.drawn.empty()) return;
  if (front.drawn.empty()) return std::swap(front, behind);
  const Rect pixels = front.drawn.joined(behind.drawn);
  const StackJob job{front.size.width,
                     pixels,
                     front.pixels.data(),
                     front.drawn,
                     {behind.pixels.data(), behind.drawn}};
  launch_pixel_runs(device_, job, pixels);
  front.drawn = pixels;
}

void FrameCanvas::resolve(const DepthImage& opaque, Rgba8 background, int sample, int samples) {
  const TraceSpan span("resolve");
  const Extent size = view_.size;
  const Rect pixels = view_.wanted();
  const Plane<Rgba16> translucent{translucent_.pixels.data(), translucent_.drawn};
  launch_pixel_runs(device_,
                    ResolveJob{size.width,
                               pixels,
                               translucent,
                               {opaque.color.data(), opaque.drawn},
                               background,
                               sample,
                               samples,
                               samples > 1 ? room_for(sums_, device_, size.pixels()) : nullptr,
                               room_for(picture_, device_, size.pixels())},
                    pixels);
  if (!view_.soundings.wanted()) return;
  launch_pixel_runs(
      device_,
      NearnessJob{size.width,
                  pixels,
                  {opaque.depth.data(), opaque.drawn},
                  translucent,
                  {translucent_.soundings.pixels.data(), translucent_.soundings.drawn},
                  view_.soundings,
                  room_for(nearness_, device_, size.pixels())},
      pixels);
}

template <class Pixel>
std::span<Pixel> FrameCanvas::on_host(Buffer<Pixel>& pixels, Buffer<Pixel>& read_back) const {
  const std::size_t count = view_.size.pixels(), width = view_.size.width;
  if (!pixels.on_gpu()) return pixels.span().first(count);
  const TraceSpan span("read-back");
  const std::size_t first = width * view_.wanted().top;
  memory::copy(true, room_for(read_back, Device::scalar, count) + first, pixels.data() + first,
               width * view_.wanted().height() * sizeof(Pixel));
  return read_back.span().first(count);
}

std::span<Rgba8> FrameCanvas::picture() { return on_host(picture_, host_picture_); }
std::span<float> FrameCanvas::nearness() { return on_host(nearness_, host_nearness_); }

}  // namespace weft
