#include "frame/image_merger.h"

#include "core/bytes.h"
#include "core/parallel.h"
#include "core/trace.h"
#include "render/soundings.h"

namespace weft {

namespace {

Compositor compositor_for(const Session& session) {
  session.ranks.check_in();
  return Compositor(session.ranks, {.schedule = session.options.compositor,
                                    .ranks_per_node = session.options.ranks_per_node,
                                    .threads = thread_count()});
}

Rect shifted(const Rect& rect, int right, int down) {
  if (rect.empty()) return {};
  return {rect.left + right, rect.top + down, rect.right + right, rect.bottom + down};
}

/// The part of a whole frame's array from the corner of `area` on.
template <class Data, class Pixel>
PixelArray<Data> part_of(Pixel* pixels, std::ptrdiff_t width, const Rect& area) {
  if (!pixels) return {};
  return {pixels + area.top * width + area.left, width * std::ptrdiff_t{sizeof(Pixel)}};
}

}  // namespace

ImageMerger::ImageMerger(const Session& session)
    : ranks_(session.ranks), compositor_(compositor_for(session)) {}

void ImageMerger::count_as_merging(const std::function<void()>& work) {
  const auto start = Trace::Clock::now();
  work();
  milliseconds_ += std::chrono::duration<double, std::milli>(Trace::Clock::now() - start).count();
}

template <class Pixel>
void ImageMerger::merge(Frame frame, const Rect& area, int width, Buffer<Pixel>& color,
                        float* depth, Rect& drawn) {
  if (ranks_.size() == 1) return;
  frame.size = {area.width(), area.height()};
  frame.into = {part_of<void>(color.data(), width, area), part_of<float>(depth, width, area),
                Rect::of(frame.size)};
  const PartialImage mine{.color = part_of<const void>(color.data(), width, area),
                          .depth = part_of<const float>(depth, width, area),
                          .drawn = shifted(drawn, -area.left, -area.top),
                          .memory = color.on_gpu() ? Memory::gpu : Memory::host};
  const Rect all = composite(frame, mine);
  if (ranks_.is_root()) drawn = shifted(all, area.left, area.top);
}

Rect ImageMerger::composite(const Frame& frame, const PartialImage& mine) {
  Rect drawn;
  count_as_merging([&] {
    ranks_.check_in();
    drawn = compositor_.composite(frame, mine).drawn();
  });
  return drawn;
}

void ImageMerger::nearest(DepthImage& image, bool keep_depth) {
  merge({.keep_depth = keep_depth}, area_, image.size.width, image.color, image.depth.data(),
        image.drawn);
}

void ImageMerger::over(BlendImage& image, const Partition::Order& order) {
  using Order = const Partition::Order*;
  Frame frame{{}, Operator::over, PixelFormat::rgba16};
  frame.order_rule = {
      [](const void* self, int place) { return static_cast<Order>(self)->rank_at(place); },
      [](const void* self, int rank) { return static_cast<Order>(self)->place_of(rank); }, &order};
  merge(frame, area_, image.size.width, image.pixels, nullptr, image.drawn);
  if (auto& [size, drawn, pixels] = image.soundings; size.pixels() > 0)
    merge(frame, sounded(area_), size.width, pixels, nullptr, drawn);
}

void ImageMerger::maximum(PeakImage& image) {
  merge({{}, Operator::maximum, PixelFormat::float32}, area_, image.size.width, image.pixels,
        nullptr, image.drawn);
}

void ImageMerger::deep(const DeepImage& mine, const Rect& band, PlainImage<Rgba16>& image) {
  Frame frame{{band.width(), band.height()}, Operator::deep, PixelFormat::rgba16};
  if (ranks_.is_root())
    frame.into = {
        part_of<void>(image.pixels.data(), image.size.width, band), {}, Rect::of(frame.size)};
  count_as_merging([&] {
    ranks_.check_in();
    compositor_.composite(frame, mine);
  });
}

void ImageMerger::share_depth(DepthImage& image) {
  if (ranks_.size() > 1) count_as_merging([&] { broadcast_depth(image); });
}

void ImageMerger::broadcast_depth(DepthImage& image) {
  const TraceSpan span("share depth");
  const bool staged = image.depth.on_gpu();
  if (staged) room_for(host_depths_, Device::scalar, image.depth.size());
  ranks_.broadcast(bytes_of(image.drawn));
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
