#pragma once

#include <cstddef>
#include <cstdint>

#include "data/threshold.h"

namespace weft {

/// Of finite values. One that is not between `low` and `high` was not found.
struct Extremes {
  double low, high;
  double from_pivot;   ///< The least that is not below the pivot.
  double below_pivot;  ///< The greatest that is.
};

/// Each item finds the extremes of its share of a field.
struct ExtremesJob {
  /// What the extremes are of. All but `stored` are doubles, with slope and intercept applied.
  enum class Of { stored, component, squared_length };

  const std::byte* values;
  std::int64_t elements;
  ValueType type;
  Of of;
  int components, component;
  double slope, intercept;
  Threshold positive;
  std::int64_t items;
  bool interleaved;  ///< Items take turns, as suits a GPU, instead of one stretch each.
  Extremes* found;
};

}  // namespace weft
