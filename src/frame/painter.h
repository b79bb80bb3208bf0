#pragma once

#include <array>

#include "frame/canvas.h"
#include "frame/image_merger.h"
#include "frame/stage.h"

namespace weft {

/// Draws frames sort-last: every rank draws what it holds, and rank 0 gets the picture.
class Painter {
 public:
  /// Draws on the session's device of this moment.
  explicit Painter(const Session& session);

  [[nodiscard]] Device device() const { return device_; }

  /// Collective. The pixels are valid until the next call, and empty on all ranks but 0.
  [[nodiscard]] std::span<Rgba8> paint(Stage& stage, View view, Rgba8 background, int samples);

 private:
  void draw_surfaces(std::span<const Drawable* const> drawables, const View& view,
                     DepthImage& image, const DepthWindow& window, bool share_depth);
  void draw_volumes(const VolumeLayers& volumes, const View& view, const RaySpan& span);
  void peel(Stage& stage, std::span<const Drawable* const> translucent, const View& view);
  void draw_peaks(const Volume& volume, const View& view);
  [[nodiscard]] const DepthImage* opaque_limit() const {
    return opaque_.drawn.empty() ? nullptr : &opaque_;
  }

  const Session& session_;
  Device device_;
  Rasteriser rasteriser_;
  ImageMerger merger_;
  Canvas canvas_;
  DepthImage opaque_;
  std::array<DepthImage, 2> peels_;
  BlendImage blend_;
  PeakImage peaks_;
};

}  // namespace weft
