#pragma once

#include "frame/brick_layer.h"
#include "frame/cell_volume_layer.h"
#include "frame/ray_layer.h"
#include "frame/surface_layer.h"

namespace weft {

/// A layer that is ready to be drawn, as one of these, or nothing. It needs no open data.
struct BuiltLayer {
  std::shared_ptr<const SurfaceLayer> surface;
  std::shared_ptr<const BrickLayer> brick;
  std::shared_ptr<CellVolumeLayer> cells;
  std::shared_ptr<const RayLayer> rays;

  [[nodiscard]] bool empty() const { return !surface && !brick && !cells && !rays; }
  /// Null unless it is a volume.
  [[nodiscard]] const VolumeLook* look() const {
    return brick ? &brick->look() : cells ? &cells->look() : nullptr;
  }
  /// It is not empty.
  [[nodiscard]] const Layer& chosen() const {
    if (rays) return rays->chosen;
    return surface ? surface->chosen() : (brick ? brick->look() : cells->look()).chosen;
  }

  bool operator==(const BuiltLayer&) const = default;
};

}  // namespace weft
