#pragma once

#include <vector>

#include "data/grid.h"

namespace weft {

/// A thick vortex tied in a trefoil knot, with thin ones wound round it, in a gentle Beltrami
/// stream. The vortices are chains of blobs. A blob's velocity is the curl of a bump of limited
/// reach, so the flow has no divergence and most points are near no blob.
class KnottedFlow {
 public:
  /// `dye` marks the vortices' cores; `vorticity` is the length of the velocity's curl.
  enum class Quantity { dye, vorticity, speed, velocity };

  struct Blob {
    Vec3 center;
    Vec3 potential;  ///< Along the vortex.
    double reach;
    double dye;
  };

  KnottedFlow();

  /// Fills `out` with the points of `box`, of an axis-aligned grid. A point's value does not depend
  /// on the box.
  void sample(Quantity quantity, const Grid& grid, const Box& box, float* out) const;

 private:
  std::vector<Blob> blobs_;
};

}  // namespace weft
