#pragma once

// A position is located by a ray along x. The first cell that the ray leaves is the only one that
// can hold the position, and does if the ray leaves it more often than it enters. Cells may have
// any shape, and nothing is built for the cells that no ray picks.

#include "extract/cells/views.h"

namespace weft {

/// A position this near a polygon cell is in it.
inline constexpr double sheet_tolerance = 0x1p-18;

/// The rays' origins, sorted into a grid of bins over y and z.
struct RayBins {
  const Vec3* origins;
  const std::uint32_t* starts;  ///< Of each bin in `rays`; y runs fastest.
  const std::uint32_t* rays;
  Vec3 low, high, bins_a_unit;
  int side;

  [[nodiscard]] WEFT_INLINE int bin_along(int axis, double at) const {
    const double bin = (at - low[axis]) * bins_a_unit[axis];
    return bin > 0 ? (bin < side ? static_cast<int>(bin) : side - 1) : 0;
  }
};

struct RayHits {
  std::uint64_t exit;   ///< 0, or the complement of the distance's bits above those of the cell.
  std::uint32_t sheet;  ///< 0, or 1 more than a polygon cell that holds the origin.
};

/// An item is a face.
struct CastRaysJob {
  FacesView faces;
  RayBins bins;
  RayHits* hits;
};

/// An item is a ray.
struct PickCellsJob {
  const RayHits* hits;
  IndexBits cells;
};

/// The faces of the picked cells, by the cells' ranks.
struct PickedFaces {
  FacesView faces;
  IndexBits cells;
  const std::uint32_t* starts;
  std::uint32_t* listed;
};

/// Counts the faces, and lists them too once there is a list. An item is a face.
struct ListFacesJob {
  PickedFaces picked;
  std::uint32_t* counts;
};

/// An item is a ray.
struct ConfirmCellsJob {
  PickedFaces picked;
  const Vec3* origins;
  const RayHits* hits;
  std::uint32_t* cells;  ///< The one that holds the origin, or no_index.
};

struct Located {
  Vec3 position;
  std::uint32_t cell;
};

/// An item is a located position.
struct SampleFieldJob {
  PickedFaces picked;
  const Located* located;
  const float* from;
  bool of_points;
  int components;
  double* to;  ///< Starts as zeros.
};

}  // namespace weft
