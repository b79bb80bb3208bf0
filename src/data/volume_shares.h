#pragma once

#include <span>

#include "data/cell_mesh.h"
#include "data/statistics.h"

namespace weft {

/// How much volume, in the world, the solid cells of all ranks have in each of equal bins of
/// `range`. A cell counts halfway between its lowest and highest of `values`, which are one a
/// point, and in the nearest bin if that is outside. Collective, on the host.
[[nodiscard]] std::vector<double> volume_by_value(Communicator& ranks, const CellMesh& mesh,
                                                  std::span<const float> values,
                                                  const ValueRange& range, int bins);

}  // namespace weft
