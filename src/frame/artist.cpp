#include "frame/artist.h"

#include "core/trace.h"
#include "frame/viewings.h"

namespace weft {
namespace {

/// The memory of a frame four times as large as so many after it is given back.
constexpr int most_small_frames = 256;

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

}  // namespace

double Artist::paint(Stage& stage, const Scene& scene, const View& view,
                     std::optional<int> samples) {
  small_frames_ = 4 * view.size.pixels() <= most_pixels_ ? small_frames_ + 1 : 0;
  if (!painter_ || painter_->device() != session_.device || small_frames_ > most_small_frames) {
    painter_ = nullptr;
    painter_ = std::make_unique<Painter>(session_);
    most_pixels_ = 0;
  }
  most_pixels_ = std::max(most_pixels_, view.size.pixels());
  return painter_->paint(stage, view, background_of(scene),
                         samples.value_or(samples_of(stage, scene)));
}

Shot Artist::draw(Stage& stage, const Scene& scene, const Viewing& viewing) {
  const TraceSpan span("frame");
  const View view = view_of(viewing, stage.subject().bounds);
  const double merging_ms = paint(stage, scene, view, viewing.samples);
  Shot shot{.projection = projection_of(view)};
  if (session_.ranks.is_root()) {
    FrameCanvas& canvas = painter_->canvas();
    shot.picture = {view.size.width, view.size.height, canvas.picture()};
    shot.pixels_on_gpu = canvas.picture_on_gpu();
    if (viewing.with_nearness) shot.nearness = canvas.nearness();
  }
  session_.ranks.all_gather(RankLoad{span.milliseconds() - merging_ms, merging_ms,
                                     static_cast<std::int64_t>(stage.triangles())},
                            shot.loads);
  return shot;
}

Picture Artist::render(Stage& stage, const Scene& scene, const Camera& camera) {
  const TraceSpan span("frame");
  const Viewing viewing{camera, {scene.size[0], scene.size[1]}};
  paint(stage, scene, view_of(viewing, stage.subject().bounds), {});
  if (!session_.ranks.is_root()) return {};
  const std::span<Rgba8> pixels = painter_->canvas().picture();
  if (scene.annotations) {
    const TraceSpan annotating("annotate");
    annotate(pixels, viewing, annotations_of(stage, scene));
  }
  return {scene.size[0], scene.size[1], pixels};
}

std::vector<Sticker> stickers_of(const Stage& stage, const Scene& scene, const Viewing& viewing) {
  if (!scene.annotations) return {};
  return stickers_of(viewing, annotations_of(stage, scene));
}

}  // namespace weft
