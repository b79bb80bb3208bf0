#pragma once

#include <optional>
#include <span>

#include "data/grid.h"

namespace weft {

/// A point within a regular grid.
struct GridPlace {
  Index3 cell;
  Vec3 fraction;  ///< From 0 to 1 along each of the cell's edges.

  [[nodiscard]] bool is_in(const Box& cells) const {
    return !Box{cell, cell + Index3{1, 1, 1}}.within(cells).empty();
  }
};

/// Nothing for a point outside. The boundary counts as inside, give or take rounding.
[[nodiscard]] std::optional<GridPlace> locate(const Grid& grid, const Vec3& point);

/// Writes each component of a field of `brick`, on the host, at a place in the brick's cells. A
/// point field is interpolated; a cell field gives the cell's value.
void value_at(const Brick& brick, const Field& field, const GridPlace& place,
              std::span<double> components);

}  // namespace weft
