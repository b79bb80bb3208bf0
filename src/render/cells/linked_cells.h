#pragma once

#include <functional>

#include "data/cell_mesh.h"
#include "render/cells/cell_jobs.h"

namespace weft::cells {

/// Some cells of a mesh in the form that rays walk (see cell_jobs.h).
struct LinkedCells {
  Buffer<std::uint32_t> words;
  Buffer<std::uint32_t> doors;
  Buffer<std::uint32_t> door_places;  ///< Where each starts.
  std::vector<std::uint8_t> used;     ///< For each point.
};

/// Takes the solid cells whose `values`, one a point, are finite, and whose lowest and highest are
/// `wanted`. All is on the host.
[[nodiscard]] LinkedCells link_cells(const CellFaces& faces, std::span<const float> values,
                                     const std::function<bool(float, float)>& wanted);

}  // namespace weft::cells
