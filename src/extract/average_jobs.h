#pragma once

// Cell values are averaged to the points without a list of the cells round each. Faces spread the
// values of their regular cells (see IrregularCells), which so reach each point three times. Other
// cells spread three times their value themselves.

#include <cstdint>

namespace weft {

/// Lists of points, which are faces or cells, in blocks.
struct PointLists {
  static constexpr std::uint32_t block = 256;
  /// The least and the greatest point of a block.
  struct Reach {
    std::uint32_t low, high;
  };

  const std::uint32_t *starts, *points;
  std::uint32_t count;
  Reach* reaches;
};

/// Sets the reaches. An item is a block.
struct ReachJob {
  PointLists lists;
};

/// For each point, the sums of `width` components (1 or 3) and then their weight, which is negative
/// if they are of boundary values.
struct PointSums {
  double* values;
  std::uint32_t count;
  int width;
  int first, components;  ///< Where those components start in a field, and how many it has.
};

/// On a CPU an item is one of some equal `shares` of the points, and so needs no atomics. With no
/// shares, it is a list.
struct SpreadJob {
  enum class Step {
    faces,           ///< `values` are of cells.
    cells,           ///< The same.
    clear_boundary,  ///< `values` are of the faces from `first_list` on. They count if finite.
    boundary,
  };

  Step step;
  PointLists lists;
  std::uint32_t first_list;
  std::uint32_t shares;
  const std::uint32_t *owners, *neighbours;
  std::uint32_t inner_count;
  const std::uint8_t* is_regular;  ///< Null if all cells are.
  const float* values;
  PointSums sums;
};

/// Copies the sums of shared points to `traded`, as those of cells and then those of the boundary,
/// or copies them `back`. An item is one of the points.
struct TradeSumsJob {
  PointSums sums;
  const std::uint32_t* points;
  double* traded;
  bool back;
};

/// An item is a point.
struct MeansJob {
  PointSums sums;
  float* means;
};

}  // namespace weft
