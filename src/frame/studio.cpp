#include "frame/studio.h"

#include "core/trace.h"
#include "frame/device_choice.h"

namespace weft {
namespace {

Extent size_of(const Scene& scene) { return {scene.size[0], scene.size[1]}; }

Rgba8 background_of(const Scene& scene) {
  if (scene.transparent) return {0, 0, 0, 0};
  const auto byte = [&](int channel) {
    return static_cast<std::uint8_t>(std::lround(255 * scene.background[channel]));
  };
  return {byte(0), byte(1), byte(2), 255};
}

}  // namespace

Stage& Studio::set_up(const Scene& scene, std::size_t step) {
  validate(scene);
  const Content content{scene.data, scene.layers, time_of(library_, scene, step),
                        scene.time.kind == TimeChoice::Kind::all};
  if (stage_ && content == content_) return *stage_;

  // The old values are kept for the new layers only if these could use them.
  const bool same_values = stage_ && content.data == content_.data && content.time == content_.time;
  const LoadedFields kept = same_values ? stage_->loaded() : LoadedFields();
  stage_ = nullptr;
  std::vector<PlacedLayer> layers = place_layers(library_, scene, content.time, Purpose::drawing);
  library_.close_unused();
  consider_gpu(layers, scene);

  const TraceSpan span("build layers");
  auto stage = std::make_unique<Stage>(session_, std::move(layers));
  // A stage that any rank failed to build is kept by none.
  session_.ranks.check_in();
  stage_ = std::move(stage);
  content_ = content;
  return *stage_;
}

void Studio::consider_gpu(std::span<const PlacedLayer> layers, const Scene& scene) {
  if (session_.options.device != "auto" || session_.device == Device::cuda) return;
  const double pixel_samples =
      static_cast<double>(size_of(scene).pixels()) * scene.samples.value_or(1);
  const std::string reason = try_gpu(session_, workload_of(session_, layers, pixel_samples));
  if (!reason.empty() && !std::exchange(explained_device_, true))
    session_.note("not using the GPU: " + reason);
}

Camera Studio::framed_camera(const Scene& scene) const {
  const int margin =
      scene.annotations ? legend_margin(size_of(scene), stage_->legends().size()) : 0;
  // What shows changes from step to step, and the camera of a series must hold still.
  const bool closely = needs_framing(scene.camera) && !content_.whole_series;
  return framed(scene.camera, stage_->subject(),
                closely ? stage_->outline(session_.ranks) : std::span<const Vec3>(), size_of(scene),
                margin);
}

Picture Studio::paint(const Scene& scene, const Camera& framed_camera) {
  const TraceSpan span("frame");
  if (!painter_ || painter_->device() != session_.device)
    painter_ = std::make_unique<Painter>(session_);
  const View view = view_of(framed_camera, stage_->subject().bounds, size_of(scene));
  const int samples = scene.samples.value_or(stage_->has_volumes() ? 1 : 4);
  const std::span<Rgba8> pixels = painter_->paint(*stage_, view, background_of(scene), samples);
  if (pixels.empty()) return {};
  if (scene.annotations) {
    const TraceSpan annotating("annotate");
    annotate(pixels, view, {stage_->legends(), content_.time, to_vec(scene.background)});
  }
  return {scene.size[0], scene.size[1], pixels};
}

}  // namespace weft
