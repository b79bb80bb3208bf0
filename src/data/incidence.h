#pragma once

#include "data/cell_mesh.h"

namespace weft {

/// For each of some things, a list of others.
struct Incidence {
  Buffer<std::uint32_t> starts;  ///< Of each list in `items`, and the end of the last.
  Buffer<std::uint32_t> items;

  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t list) const {
    return items.span().subspan(starts[list], starts[list + 1] - starts[list]);
  }
  void move_to(Device device) {
    starts.move_to(device);
    items.move_to(device);
  }
};

// Both work on the host.

/// Ascending.
[[nodiscard]] Incidence faces_of_cells(const CellFaces& faces);

/// A cell is regular if it has the faces of a tetrahedron, a prism or a hexahedron. Three of them
/// meet at each of its points, so that a pass over faces can stand in for a list of those.
struct IrregularCells {
  Buffer<std::uint8_t> is_regular;  ///< For each cell, or empty if all are.
  Incidence points;                 ///< Of each cell that is not, in no order.

  void move_to(Device device) {
    is_regular.move_to(device);
    points.move_to(device);
  }
};

[[nodiscard]] IrregularCells irregular_cells(const CellFaces& faces);

}  // namespace weft
