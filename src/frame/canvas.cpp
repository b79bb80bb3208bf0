#include "frame/canvas.h"

#include <algorithm>
#include <utility>

#include "core/trace.h"
#include "frame/canvas_jobs.h"
#include "image/pixel_runs.h"

namespace weft {

void average_samples(Device device, const Easel& easel, Extent size, const Rect& pixels, int planes,
                     int samples) {
  const TraceSpan span("resolve");
  launch_pixel_runs(
      device == Device::cuda ? fastest_cpu() : device,
      AverageJob{size.width, pixels, easel.sums, size.pixels(), planes, samples, easel.picture},
      pixels);
}

void FrameCanvas::lend(const Easel& easel) {
  easel_ = easel;
  has_nearness_ = false;
  frame_ = nullptr;
  frame_ = pool_.take();
}

template <class Pixel>
Pixel* FrameCanvas::target(Pixel* lent, FrameArray& own) {
  return lent && device_ != Device::cuda ? lent
                                         : own.room<Pixel>(device_, view_.size, view_.wanted());
}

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
                               samples,
                               sample > easel_.first_sample,
                               sample + 1 == samples && !easel_.sums,
                               samples > 1 ? target(easel_.sums, sums_) : nullptr,
                               target(easel_.picture, frame_->picture)},
                    pixels);
  if (!view_.soundings.wanted()) return;
  has_nearness_ = true;
  launch_pixel_runs(
      device_,
      NearnessJob{size.width,
                  pixels,
                  {opaque.depth.data(), opaque.drawn},
                  translucent,
                  {translucent_.soundings.pixels.data(), translucent_.soundings.drawn},
                  view_.soundings,
                  target(easel_.nearness, frame_->nearness)},
      pixels);
}

std::shared_ptr<FrameArrays> FrameCanvas::send() {
  frame_->picture.send();
  if (has_nearness_) frame_->nearness.send();
  return frame_;
}

void FrameCanvas::take_lower_rows(const View& view, const Easel& others) {
  const std::size_t width = view.size.width, first = width * view_.wanted().bottom;
  const std::size_t count = width * view.wanted().bottom - first;
  view_ = view;
  const auto take = [&](auto* from, auto* lent, FrameArray& own) {
    auto* const to = target(lent, own);
    if (from != to && count > 0)
      memory::copy(device_ == Device::cuda, to + first, from + first, count * sizeof *to);
  };
  take(others.picture, easel_.picture, frame_->picture);
  if (view.soundings.wanted()) take(others.nearness, easel_.nearness, frame_->nearness);
}

bool FrameCanvas::hand_over() {
  if (device_ != Device::cuda) return has_nearness_;
  const auto copy_wanted = [&](auto from, auto* to) {
    const Rect pixels = view_.wanted();
    for (std::size_t y = pixels.top; std::cmp_less(y, pixels.bottom); ++y) {
      const std::size_t first = y * view_.size.width + pixels.left;
      std::ranges::copy(from.subspan(first, pixels.width()), to + first);
    }
  };
  if (easel_.sums)
    copy_wanted(sums_.on_host<Rgba16>(), easel_.sums);
  else
    copy_wanted(picture(), easel_.picture);
  if (has_nearness_) copy_wanted(nearness(), easel_.nearness);
  return has_nearness_;
}

std::span<Rgba8> FrameCanvas::picture() { return frame_->picture.on_host<Rgba8>(); }
std::span<float> FrameCanvas::nearness() { return frame_->nearness.on_host<float>(); }

}  // namespace weft
