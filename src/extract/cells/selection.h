#pragma once

#include "data/cell_mesh.h"
#include "extract/cells/views.h"

namespace weft {

/// Some of a rank's cells, as 0 or 1 for each.
struct CellSelection {
  Buffer<std::uint8_t> cells;
  /// For each boundary face, but read only for seams: whether the cell on the far side is selected.
  Buffer<std::uint8_t> across_seams;
};

/// What a surface is made from. All of it lies where the device's kernels can use it.
struct ChosenCells {
  const CellMesh& mesh;
  const CellSelection* selection = nullptr;  ///< Null for all cells.
};

[[nodiscard]] FacesView view_of(const ChosenCells& cells);

/// For each cell, whether a scalar field is within [low, high], or outside it if `invert`. Of a
/// point field, all the cell's points must be. NaN is neither.
[[nodiscard]] Buffer<std::uint8_t> cells_between(Device device, const CellMesh& mesh,
                                                 const Field& field, double low, double high,
                                                 bool invert);

}  // namespace weft
