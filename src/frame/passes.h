#pragma once

#include "frame/canvas.h"
#include "frame/ray_painter.h"
#include "frame/stage.h"
#include "frame/translucency.h"

namespace weft {

/// The surfaces that one rank draws of a frame.
struct Surfaces {
  std::vector<const Drawable*> opaque, translucent;  ///< Each is empty on all ranks or on none.
  std::size_t triangles = 0;
  std::optional<Rect> window;  ///< In place of the view's, for the surfaces alone.
};

/// Which anti-aliasing samples to draw, and on what.
struct Sampling {
  Rgba8 background;
  int count, first, end;
};

/// The passes of a frame, each composited before the next: opaque surfaces, all that blends,
/// maximum-intensity volumes, and rays through lattices.
class Passes {
 public:
  /// For the session's ranks, on its device of this moment.
  explicit Passes(const Session& session);

  /// Collective. Only rank 0 uses its `canvas`, which may be null. `on_drawn` is called when this
  /// rank has nothing left to draw or merge, before the last sample is put on the canvas.
  void draw(Stage& stage, const Surfaces& surfaces, View view, const Sampling& sampling,
            FrameCanvas* canvas, const std::function<void()>& on_drawn);

  EffortMeter meter;
  [[nodiscard]] ImageMerger& merger() { return merger_; }

 private:
  void draw_opaque(const Surfaces& surfaces, const View& view, bool share_depth);
  void draw_bricks(const VolumeLayers& volumes, const View& view);
  void draw_peaks(Stage& stage, const View& view, FrameCanvas* canvas);
  /// Work on the canvas, which no other rank could take over.
  void assemble(const std::function<void()>& work);
  [[nodiscard]] const DepthImage* opaque_limit() const {
    return opaque_.drawn.empty() ? nullptr : &opaque_;
  }

  const Session& session_;
  Device device_;
  Rasteriser rasteriser_;
  ImageMerger merger_;
  Translucency translucency_;
  RayPainter rays_{session_, merger_};
  DepthImage opaque_;
  BlendImage blend_;
  PeakImage peaks_;
};

}  // namespace weft
