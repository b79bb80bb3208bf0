#pragma once

#include <span>

#include "data/partition.h"
#include "image/partial_image.h"
#include "render/deep/fragment_pool.h"
#include "render/volume/volume.h"

namespace weft {

/// This rank's share of space: the cells of the first volume's grid that it owns, continued without
/// end past the grid's outer faces. Each volume's brick holds all that it has in there, and
/// is not empty unless the region is.
using MarchRegion = Box;

/// The pixels that this rank's samples may cover.
[[nodiscard]] Rect footprint(std::span<const Volume* const> volumes, const MarchRegion& region,
                             const View& view);

/// Widens them so that a ray has the same neighbours in its packet whatever the window.
[[nodiscard]] Rect on_packets(Rect pixels);

/// The parts of a partition of the volume's grid, from front to back.
[[nodiscard]] Partition::Order front_to_back(const Partition& partition, const Volume& volume,
                                             const View& view);

/// The cells of `grid` that the samples in `region` of `leader` may touch, or any one cell if there
/// are none. Both are placed in the scene. A volume's first and last samples lie up to half a step
/// from their region.
[[nodiscard]] Box cells_covering(const Grid& grid, const Grid& leader, const MarchRegion& region,
                                 double step);

/// Makes `image` ready to get the pixels `drawn`.
void begin(BlendImage& image, Device device, Extent size, const Rect& drawn, bool with_soundings);

/// Blends this rank's samples of up to `most_volumes` volumes, which have the same step. Rays end
/// at `opaque`, if there is one.
void march(Device device, std::span<const Volume* const> volumes, const MarchRegion& region,
           const View& view, const DepthImage* opaque, BlendImage& image);

/// The same within the pool's area, into a fragment between each two breaks. Their turn is 0.
/// With `only`, the other volumes are left out.
void march(Device device, std::span<const Volume* const> volumes, const MarchRegion& region,
           const View& view, const DepthImage* opaque, const Breaks& breaks, FragmentPool& pool,
           const Volume* only = nullptr);

/// Finds the highest of this rank's samples on each ray, as a coordinate in the volume's palette.
void march_peaks(Device device, const Volume& volume, const View& view, const DepthImage* opaque,
                 PeakImage& image);

void color_peaks(Device device, const PaletteEntry* palette, const PeakImage& peaks,
                 BlendImage& image, bool with_soundings = false);

/// The region's extent in the indices of `grid`, with `far` for "without end".
[[nodiscard]] Bounds bounds_of(const MarchRegion& region, const Grid& grid, double far);

}  // namespace weft
