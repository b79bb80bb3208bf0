#pragma once

#include <optional>

#include "data/cell_mesh.h"
#include "weft/communicator.h"

namespace weft {

/// What the outer boundary of all ranks' cells tells about how to show them.
struct BoundarySurvey {
  struct Patch {
    std::int64_t faces = 0;
    Bounds bounds;
  };
  std::vector<Patch> patches;
  std::int64_t faces = 0;
  /// The axis along which the mesh is one cell thick, as solvers keep two-dimensional flows.
  std::optional<int> thin_axis;
  /// The share of the bounds' volume that the boundary encloses.
  double fullness = 0;
};

/// Collective; on the host. `bounds` and `cells` are of all ranks.
[[nodiscard]] BoundarySurvey survey_boundary(Communicator& ranks, const CellMesh& mesh,
                                             std::size_t patch_count, const Bounds& bounds,
                                             std::int64_t cells);

}  // namespace weft
