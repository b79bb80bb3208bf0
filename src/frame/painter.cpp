#include "frame/painter.h"

#include "core/trace.h"

namespace weft {
namespace {

int most_central_sample(int samples) {
  const auto off_centre = [&](int sample) {
    const Vec2f offset = sample_offset(sample, samples);
    return std::hypot(offset.x, offset.y);
  };
  int best = 0;
  for (int sample = 1; sample < samples; ++sample)
    if (off_centre(sample) < off_centre(best)) best = sample;
  return best;
}

}  // namespace

Painter::Painter(const Session& session)
    : session_(session),
      device_(session.device),
      rasteriser_(device_),
      merger_(session),
      translucency_(session, rasteriser_, merger_),
      canvas_(device_) {}

double Painter::paint(Stage& stage, View view, Rgba8 background, int samples, int first, int end) {
  const bool root = session_.ranks.is_root();
  const std::vector<const Drawable*> opaque = stage.drawables(false);
  const std::vector<const Drawable*> translucent = stage.drawables(true);
  VolumeLayers& volumes = stage.volumes();
  const SoundingScale soundings = view.soundings;
  const int sounded_sample = most_central_sample(samples);
  stage.work_ahead();
  for (int sample = first; sample < end; ++sample) {
    if (samples > 1) session_.report("drawing", static_cast<double>(sample) / samples);
    view.jitter = sample_offset(sample, samples);
    view.soundings = sample == sounded_sample ? soundings : SoundingScale{};
    merger_.look_at(view.area());
    if (root) canvas_.begin(view);
    opaque_.drawn = {};
    // Rays and translucent surfaces end at any rank's opaque surfaces.
    if (!opaque.empty())
      draw_opaque(opaque, view, !volumes.empty() || !translucent.empty() || !stage.rays().empty());
    if (volumes.blends() || !translucent.empty()) {
      if (translucent.empty() && volumes.blends_only_bricks())
        draw_bricks(volumes, view);
      else
        translucency_.draw({translucent, volumes, view, opaque_limit()}, blend_);
      if (root) canvas_.stack(blend_);
    }
    draw_peaks(volumes, view);
    for (const RayLayer* layer : stage.rays()) {
      rays_.draw(*layer, view, opaque_limit(), shares_picture(stage), blend_);
      if (root) canvas_.stack(blend_);
    }
    if (root) canvas_.resolve(opaque_, background, sample, samples);
  }
  return merger_.take_milliseconds();
}

void Painter::draw_opaque(std::span<const Drawable* const> drawables, const View& view,
                          bool share_depth) {
  {
    const TraceSpan span("render");
    rasteriser_.draw(drawables, view, opaque_);
  }
  merger_.nearest(opaque_, share_depth || view.soundings.wanted());
  if (share_depth) merger_.share_depth(opaque_);
}

// Bricks are convex, so one order of the ranks is right for all pixels.
void Painter::draw_bricks(const VolumeLayers& volumes, const View& view) {
  {
    const TraceSpan span("render");
    volumes.march_bricks(view, opaque_limit(), blend_);
  }
  merger_.over(blend_, volumes.front_to_back(view));
}

void Painter::draw_peaks(VolumeLayers& volumes, const View& view) {
  for (std::size_t number = 0; number < volumes.peak_count(); ++number) {
    const PaletteEntry* palette = [&] {
      const TraceSpan span("render");
      return volumes.march_peaks(number, view, opaque_limit(), peaks_);
    }();
    merger_.maximum(peaks_);
    if (!session_.ranks.is_root()) continue;
    color_peaks(device_, palette, peaks_, blend_, view.soundings.wanted());
    canvas_.stack(blend_);
  }
}

}  // namespace weft
