#include "frame/passes.h"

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

View view_for(const Surfaces& surfaces, View view) {
  if (surfaces.window) view.window = surfaces.window;
  return view;
}

}  // namespace

Passes::Passes(const Session& session)
    : meter{.waits_for_gpu = session.device == Device::cuda && session.ranks.size() > 1},
      session_(session),
      device_(session.device),
      rasteriser_(device_),
      merger_(session),
      translucency_(session, rasteriser_, merger_, meter) {}

void Passes::draw(Stage& stage, const Surfaces& surfaces, View view, const Sampling& sampling,
                  FrameCanvas* canvas, const std::function<void()>& on_drawn) {
  if (!session_.ranks.is_root()) canvas = nullptr;
  const std::vector<const Drawable*>& translucent = surfaces.translucent;
  VolumeLayers& volumes = stage.volumes();
  const int samples = sampling.count;
  const SoundingScale soundings = view.soundings;
  const int sounded_sample = most_central_sample(samples);
  for (int sample = sampling.first; sample < sampling.end; ++sample) {
    if (samples > 1) session_.report("drawing", static_cast<double>(sample) / samples);
    view.jitter = sample_offset(sample, samples);
    view.soundings = sample == sounded_sample ? soundings : SoundingScale{};
    merger_.look_at(view.area());
    if (canvas) canvas->begin(view);
    opaque_.drawn = {};
    // Rays and translucent surfaces end at any rank's opaque surfaces.
    if (!surfaces.opaque.empty())
      draw_opaque(surfaces, view,
                  !volumes.empty() || !translucent.empty() || !stage.rays().empty());
    if (volumes.blends() || !translucent.empty()) {
      if (translucent.empty() && volumes.blends_only_bricks())
        draw_bricks(volumes, view);
      else
        translucency_.draw({translucent, view_for(surfaces, view), volumes, view, opaque_limit()},
                           blend_);
      if (canvas) assemble([&] { canvas->stack(blend_); });
    }
    draw_peaks(stage, view, canvas);
    for (const RayLayer* layer : stage.rays()) {
      rays_.draw(*layer, view, opaque_limit(), shares_picture(stage), blend_);
      if (canvas) assemble([&] { canvas->stack(blend_); });
    }
    if (sample + 1 == sampling.end && on_drawn) merger_.count_as_merging(on_drawn);
    if (canvas) assemble([&] { canvas->resolve(opaque_, sampling.background, sample, samples); });
  }
}

void Passes::assemble(const std::function<void()>& work) {
  session_.ranks.size() > 1 ? merger_.count_as_merging(work) : work();
}

void Passes::draw_opaque(const Surfaces& surfaces, const View& view, bool share_depth) {
  meter.count(&Effort::surfaces, [&] {
    const TraceSpan span("render");
    rasteriser_.draw(surfaces.opaque, view_for(surfaces, view), opaque_);
  });
  merger_.nearest(opaque_, share_depth || view.soundings.wanted());
  if (share_depth) merger_.share_depth(opaque_);
}

// Bricks are convex, so one order of the ranks is right for all pixels.
void Passes::draw_bricks(const VolumeLayers& volumes, const View& view) {
  meter.count(&Effort::bricks, [&] {
    const TraceSpan span("render");
    volumes.march_bricks(view, opaque_limit(), blend_);
  });
  merger_.over(blend_, volumes.front_to_back(view));
}

void Passes::draw_peaks(Stage& stage, const View& view, FrameCanvas* canvas) {
  VolumeLayers& volumes = stage.volumes();
  for (std::size_t number = 0; number < volumes.peak_count(); ++number) {
    const bool is_brick = stage.layers()[volumes.peak_layers()[number]].brick != nullptr;
    const PaletteEntry* palette = nullptr;
    meter.count(is_brick ? &Effort::bricks : nullptr, [&] {
      const TraceSpan span("render");
      palette = volumes.march_peaks(number, view, opaque_limit(), peaks_);
    });
    merger_.maximum(peaks_);
    if (!canvas) continue;
    assemble([&] {
      color_peaks(device_, palette, peaks_, blend_, view.soundings.wanted());
      canvas->stack(blend_);
    });
  }
}

}  // namespace weft
