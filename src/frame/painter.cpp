#include "frame/painter.h"

#include "core/trace.h"

namespace weft {

Painter::Painter(const Session& session)
    : session_(session),
      device_(session.device),
      rasteriser_(device_),
      merger_(session),
      canvas_(device_) {}

std::span<Rgba8> Painter::paint(Stage& stage, View view, Rgba8 background, int samples) {
  const bool root = session_.ranks.is_root();
  const std::vector<const Drawable*> opaque = stage.drawables(false);
  const std::vector<const Drawable*> translucent = stage.drawables(true);
  for (int sample = 0; sample < samples; ++sample) {
    if (samples > 1) session_.report("drawing", static_cast<double>(sample) / samples);
    view.jitter = sample_offset(sample, samples);
    if (root) canvas_.begin(view.size);
    opaque_.drawn = {};
    // Rays and translucent surfaces end at any rank's opaque surfaces.
    if (!opaque.empty())
      draw_surfaces(opaque, view, opaque_, {}, stage.has_volumes() || !translucent.empty());
    if (!translucent.empty()) {
      peel(stage, translucent, view);
    } else if (!stage.volumes().blended().empty()) {
      draw_volumes(stage.volumes(), view, {.until = {opaque_limit()}});
      if (root) canvas_.stack(blend_);
    }
    for (const Volume* volume : stage.volumes().peaks()) draw_peaks(*volume, view);
    if (root) canvas_.resolve(opaque_, background, sample, samples);
  }
  return root ? canvas_.picture() : std::span<Rgba8>();
}

void Painter::draw_surfaces(std::span<const Drawable* const> drawables, const View& view,
                            DepthImage& image, const DepthWindow& window, bool share_depth) {
  {
    const TraceSpan span("render");
    rasteriser_.draw(drawables, view, image, window);
  }
  merger_.nearest(image, share_depth);
  if (share_depth) merger_.share_depth(image);
}

void Painter::draw_volumes(const VolumeLayers& volumes, const View& view, const RaySpan& span) {
  {
    const TraceSpan marching("render");
    march(device_, volumes.blended(), volumes.region(), view, span, blend_);
  }
  merger_.over(blend_, volumes.front_to_back(view));
}

// Each round finds the next translucent surface of every pixel, on whichever rank it lies, and
// marches the volumes up to it. So the order is exact on any partition.
void Painter::peel(Stage& stage, std::span<const Drawable* const> translucent, const View& view) {
  const DepthImage* previous = nullptr;
  for (int round = 0;; ++round) {
    DepthImage& surface = peels_[round % 2];
    draw_surfaces(translucent, view, surface, {previous, opaque_limit()}, true);
    blend_.drawn = {};
    if (!stage.volumes().blended().empty())
      draw_volumes(stage.volumes(), view, {previous, {&surface, opaque_limit()}});
    const bool unfinished = session_.ranks.is_root() && canvas_.stack(blend_, surface);
    if (session_.ranks.reduce(unfinished, Communicator::Reduction::max) == 0) return;
    previous = &surface;
  }
}

void Painter::draw_peaks(const Volume& volume, const View& view) {
  {
    const TraceSpan span("render");
    march_peaks(device_, volume, view, {.until = {opaque_limit()}}, peaks_);
  }
  merger_.maximum(peaks_);
  if (!session_.ranks.is_root()) return;
  color_peaks(device_, volume, peaks_, blend_);
  canvas_.stack(blend_);
}

}  // namespace weft
