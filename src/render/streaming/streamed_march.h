#pragma once

#include <functional>

#include "render/volume/marcher.h"

namespace weft {

/// What one launch marches: a rank's region, or a piece of it.
struct MarchPiece {
  MarchRegion region;
  Rect pixels;                       ///< That its samples may cover.
  std::span<const VolumeView> seen;  ///< For each volume, with all that it has in the region.
};

[[nodiscard]] bool any_streamed(std::span<const Volume* const> volumes);

/// Calls `march` for pieces of `region`, from front to back, each while its voxels are on the
/// device. Those that show nothing within `pixels` are left out. If no volume is streamed, there is
/// one piece.
void for_each_piece(std::span<const Volume* const> volumes, const MarchRegion& region,
                    const View& view, const Rect& pixels,
                    const std::function<void(const MarchPiece&)>& march);

}  // namespace weft
