#include "frame/image_merger.h"

#include "core/parallel.h"
#include "core/trace.h"

namespace weft {

namespace {

Compositor compositor_for(const Session& session) {
  session.ranks.check_in();
  return Compositor(session.ranks, {.schedule = session.options.compositor,
                                    .ranks_per_node = session.options.ranks_per_node,
                                    .threads = thread_count()});
}

}  // namespace

ImageMerger::ImageMerger(const Session& session)
    : ranks_(session.ranks), compositor_(compositor_for(session)) {}

template <class Pixel>
void ImageMerger::merge(Frame frame, Buffer<Pixel>& color, float* depth, Rect& drawn) {
  if (ranks_.size() == 1) return;
  ranks_.check_in();
  frame.into = {{color.data()}, {depth}, Rect::of(frame.size)};
  const PartialImage mine{.color = {color.data()},
                          .depth = {depth},
                          .drawn = drawn,
                          .memory = color.on_gpu() ? Memory::gpu : Memory::host};
  const Rect all = compositor_.composite(frame, mine).drawn();
  if (ranks_.is_root()) drawn = all;
}

void ImageMerger::nearest(DepthImage& image, bool keep_depth) {
  merge({.size = image.size, .keep_depth = keep_depth}, image.color, image.depth.data(),
        image.drawn);
}

void ImageMerger::over(BlendImage& image, std::span<const int> order) {
  merge({image.size, Operator::over, PixelFormat::rgba16, order}, image.pixels, nullptr,
        image.drawn);
}

void ImageMerger::maximum(PeakImage& image) {
  merge({image.size, Operator::maximum, PixelFormat::float32}, image.pixels, nullptr, image.drawn);
}

void ImageMerger::deep(const DeepImage& mine, const Rect& band, BlendImage& image) {
  ranks_.check_in();
  Frame frame{{band.width(), band.height()}, Operator::deep, PixelFormat::rgba16};
  if (ranks_.is_root()) {
    const std::ptrdiff_t width = image.size.width;
    frame.into = {
        {image.pixels.data() + band.top * width + band.left, width * pixel_bytes(frame.format)},
        {},
        Rect::of(frame.size)};
  }
  compositor_.composite(frame, mine);
}

void ImageMerger::share_depth(DepthImage& image) {
  if (ranks_.size() == 1) return;
  const TraceSpan span("share depth");
  const bool staged = image.depth.on_gpu();
  if (staged) host_depths_.ensure(Device::scalar, image.depth.size());
  ranks_.broadcast(std::as_writable_bytes(std::span(&image.drawn, 1)));
  if (image.drawn.empty()) return;

  const std::size_t width = image.size.width;
  const std::size_t first = width * image.drawn.top;
  const auto rows = std::as_writable_bytes(
      (staged ? host_depths_ : image.depth).span().subspan(first, width * image.drawn.height()));
  if (staged && ranks_.is_root())
    memory::copy(true, rows.data(), image.depth.data() + first, rows.size());
  ranks_.broadcast(rows);
  if (staged && !ranks_.is_root())
    memory::copy(true, image.depth.data() + first, rows.data(), rows.size());
}

}  // namespace weft
