#include "frame/artist.h"

#include "core/trace.h"
#include "frame/viewings.h"
#include "render/annotate/canvas.h"

namespace weft {
namespace {

/// The memory of a frame four times as large as so many after it is given back.
constexpr int most_small_frames = 256;

}  // namespace

Rgba8 background_of(const Scene& scene) {
  if (scene.transparent) return {0, 0, 0, 0};
  const auto byte = [&](int channel) {
    return static_cast<std::uint8_t>(std::lround(255 * scene.background[channel]));
  };
  return {byte(0), byte(1), byte(2), 255};
}

Annotations annotations_of(const Stage& stage, const Scene& scene) {
  return {stage.legends(), stage.time(), to_vec(scene.background)};
}

namespace {

std::vector<Sticker> stickers_on(const Motif& motif) {
  if (!motif.annotated) return {};
  const TraceSpan span("annotate");
  return stickers_of(motif.stage, motif.scene, motif.viewing);
}

void paste_within(std::span<const Sticker> stickers, Extent size, std::span<const Rect> windows,
                  Rgba8* picture) {
  Canvas canvas({picture, static_cast<std::size_t>(size.pixels())}, Rect::of(size));
  for (const Sticker& sticker : stickers)
    for (const Rect& window : windows) {
      const Rect& place = sticker.place;
      const Rect part = place.within(window);
      for (int y = part.top; y < part.bottom; ++y)
        canvas.paste({part.left, y, part.right, y + 1},
                     std::span(sticker.pixels)
                         .subspan((y - place.top) * place.width() + part.left - place.left));
    }
}

}  // namespace

void Artist::paint(const Motif& motif, const View& view, const Portion& portion,
                   const Easel& easel) {
  small_frames_ = 4 * view.size.pixels() <= most_pixels_ ? small_frames_ + 1 : 0;
  if (!painter_ || painter_->device() != session_.device || small_frames_ > most_small_frames) {
    painter_ = nullptr;
    painter_ = std::make_unique<Painter>(session_);
    most_pixels_ = 0;
  }
  most_pixels_ = std::max(most_pixels_, view.size.pixels());
  const int samples = motif.viewing.samples.value_or(samples_of(motif.stage, motif.scene));
  painter_->canvas().lend(session_.ranks.is_root() ? easel : Easel{});
  painter_->paint(motif.stage, view, background_of(motif.scene), samples, portion.first_sample,
                  portion.has_some_samples() ? portion.end_sample : samples, motif.viewing.track);
}

std::function<Shot()> Artist::start(const Motif& motif) {
  const TraceSpan span("frame");
  const View view = view_of(motif.viewing, motif.stage.subject().bounds);
  paint(motif, view, {}, {});
  if (!session_.ranks.is_root()) return [] { return Shot{}; };
  // Bands are finished in memory that the ranks share, where the painter has lent it.
  FrameCanvas& canvas = painter_->canvas();
  return [frame = canvas.send(), lent = canvas.easel(), stickers = stickers_on(motif), view] {
    const std::size_t count = view.size.pixels();
    const std::span pixels =
        lent.picture ? std::span(lent.picture, count) : frame->picture.on_host<Rgba8>();
    paste_within(stickers, view.size, std::array{view.wanted()}, pixels.data());
    Shot shot{{view.size.width, view.size.height, pixels}, frame->picture.on_gpu<Rgba8>()};
    if (view.soundings.wanted())
      shot.nearness =
          lent.picture ? std::span(lent.nearness, count) : frame->nearness.on_host<float>();
    return shot;
  };
}

bool Artist::draw_portion(const Motif& motif, const Portion& portion, const Easel& easel) {
  View view = view_of(motif.viewing, motif.stage.subject().bounds);
  const bool leads = session_.ranks.is_root();
  bool gave_nearness = false;
  RankLoad sum;
  for (const Rect& window : portion.windows) {
    if (window.empty()) continue;
    view.window = window;
    paint(motif, view, portion, easel);
    if (leads) gave_nearness = painter_->canvas().hand_over();
    const RankLoad& load = session_.load_book->last;
    sum = {sum.render_ms + load.render_ms, sum.composite_ms + load.composite_ms, load.triangles,
           sum.caller_ms + load.caller_ms, sum.migrate_ms + load.migrate_ms};
  }
  session_.load_book->last = sum;
  if (leads && !portion.has_some_samples()) annotate(motif, portion.windows, easel.picture);
  return gave_nearness;
}

void annotate(const Motif& motif, std::span<const Rect> windows, Rgba8* picture) {
  paste_within(stickers_on(motif), motif.viewing.size, windows, picture);
}

std::vector<Sticker> stickers_of(const Stage& stage, const Scene& scene, const Viewing& viewing) {
  if (!scene.annotations) return {};
  return stickers_of(viewing, annotations_of(stage, scene));
}

}  // namespace weft
