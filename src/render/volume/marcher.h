#pragma once

#include <span>

#include "image/partial_image.h"
#include "render/volume/volume.h"

namespace weft {

/// The part of each ray to march. All images are optional.
struct RaySpan {
  const DepthImage* from = nullptr;  ///< Where this is empty, nothing is marched.
  std::array<const DepthImage*, 2> until{};
};

/// This rank's share of space: the cells of the first volume's grid that it owns, continued without
/// end past the grid's outer faces. Each volume's brick holds all that it has in there, and
/// is not empty unless the region is.
using MarchRegion = Box;

/// Blends this rank's samples of up to `most_volumes` volumes, which have the same step.
void march(Device device, std::span<const Volume* const> volumes, const MarchRegion& region,
           const View& view, const RaySpan& span, BlendImage& image);

/// Finds the highest of this rank's samples on each ray, in units that only color_peaks() knows.
void march_peaks(Device device, const Volume& volume, const View& view, const RaySpan& span,
                 PeakImage& image);

void color_peaks(Device device, const Volume& volume, const PeakImage& peaks, BlendImage& image);

/// The region's extent in the indices of `grid`, with `far` for "without end".
[[nodiscard]] Bounds bounds_of(const MarchRegion& region, const Grid& grid, double far);

}  // namespace weft
