#pragma once

#include "data/cell_mesh.h"

namespace weft {

/// For each of some things, a list of others, ascending.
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

[[nodiscard]] Incidence faces_of_cells(const CellFaces& faces);

/// The cells that touch each point, then the faces of named patches that do. Boundary face `i`,
/// counted from the first one, is given as `cell_count + i`.
[[nodiscard]] Incidence around_points(const CellFaces& faces, std::size_t point_count);

}  // namespace weft
