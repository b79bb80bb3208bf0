#pragma once

#include <algorithm>

#include "core/geometry.h"
#include "data/box.h"
#include "data/field.h"

namespace weft {

/// A whole regular grid. An axis may have a single point, as in an image; it then has one flat
/// cell.
struct Grid {
  Index3 points{0, 0, 0};
  Affine to_world;  ///< From point indices. It may rotate, mirror and shear, and is invertible.

  [[nodiscard]] Box point_box() const { return {{0, 0, 0}, points}; }
  [[nodiscard]] Box cell_box() const {
    const auto cells = [](std::int64_t count) { return std::max<std::int64_t>(count - 1, 1); };
    return {{0, 0, 0}, {cells(points.x), cells(points.y), cells(points.z)}};
  }
  [[nodiscard]] bool flat() const { return points.x == 1 || points.y == 1 || points.z == 1; }
  [[nodiscard]] Vec3 spacing() const {
    return {length(to_world.axes.x), length(to_world.axes.y), length(to_world.axes.z)};
  }
  [[nodiscard]] Bounds index_bounds() const {
    return {{0, 0, 0}, vector_cast<double>(points - Index3{1, 1, 1})};
  }
  [[nodiscard]] Bounds bounds() const { return index_bounds().transformed(to_world); }
};

/// One rank's part of a grid. The ranks' bricks tile the grid's cells; some may be empty.
struct Brick {
  Grid grid;
  Box cells;

  /// The corners of the cells, and a ghost layer for central differences.
  [[nodiscard]] Box stored_points() const { return cells.grown(1, 2).within(grid.point_box()); }
  /// The cells that touch a stored point.
  [[nodiscard]] Box stored_cells() const { return cells.grown(2, 2).within(grid.cell_box()); }
  [[nodiscard]] Box stored(Association association) const {
    return association == Association::point ? stored_points() : stored_cells();
  }
  /// The elements that this rank, and no other, counts in statistics.
  [[nodiscard]] Box owned(Association association) const {
    Box box = cells;
    if (association == Association::cell || cells.empty()) return box;
    for (int axis = 0; axis < 3; ++axis)
      if (box.high[axis] == grid.cell_box().high[axis]) box.high[axis] = grid.points[axis];
    return box;
  }
};

}  // namespace weft
