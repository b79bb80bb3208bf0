#pragma once

#include "frame/canvas.h"
#include "frame/ray_painter.h"
#include "frame/stage.h"
#include "frame/translucency.h"

namespace weft {

/// Draws frames sort-last: every rank draws what it holds, and rank 0 gets the picture.
class Painter {
 public:
  /// Draws on the session's device of this moment.
  explicit Painter(const Session& session);

  [[nodiscard]] Device device() const { return device_; }

  /// Collective. If the view has soundings, the sample nearest to the pixels' centres gives their
  /// nearness. Returns how much of its time this rank spent merging, in milliseconds.
  double paint(Stage& stage, View view, Rgba8 background, int samples, int first, int end);

  /// On rank 0, it holds the last frame.
  [[nodiscard]] FrameCanvas& canvas() { return canvas_; }

 private:
  void draw_opaque(std::span<const Drawable* const> drawables, const View& view, bool share_depth);
  void draw_bricks(const VolumeLayers& volumes, const View& view);
  void draw_peaks(VolumeLayers& volumes, const View& view);
  [[nodiscard]] const DepthImage* opaque_limit() const {
    return opaque_.drawn.empty() ? nullptr : &opaque_;
  }

  const Session& session_;
  Device device_;
  Rasteriser rasteriser_;
  ImageMerger merger_;
  Translucency translucency_;
  RayPainter rays_{session_, merger_};
  FrameCanvas canvas_;
  DepthImage opaque_;
  BlendImage blend_;
  PeakImage peaks_;
};

}  // namespace weft
