#pragma once

// The kernels that run once per Drawable.

#include "data/value_type.h"
#include "render/raster/part.h"

namespace weft::raster {

/// The box around the finite positions. An item takes `steps` registers of them.
struct BoundsJob {
  static constexpr int steps = 64;
  /// Added to a float's bits, taken as a signed magnitude, to order them as unsigned numbers.
  static constexpr std::uint32_t zero = 0x80000000;

  const Vec3f* positions;
  int count;
  std::uint32_t* largest;  ///< Of x, y, z, -x, -y and -z. They start as 0.
};

/// Each element's place along a Z-order curve. A lane takes an element of the batch.
struct CurveKeysJob {
  static constexpr int axis_bits = 10;

  Elements elements;
  int first, count;
  Vec3f origin;
  float cells_per_unit;
  std::uint32_t* keys;
};

/// Item `i` starts cluster `i` at the curve's longest jump among the i-th `mean_size` elements.
struct CutClustersJob {
  const std::uint32_t* sorted_keys;
  int first, count;  ///< The batch's elements.
  int* starts;
};

/// An item is a cluster of the batch.
struct ClusterBoxesJob {
  Elements elements;
  Clusters clusters;
  int first_cluster;
  int sorted;  ///< How much of the order is known.
  float* boxes;
};

/// Turns a field into Paint::values, in doubles so that a large offset costs no precision. An item
/// is a value.
struct ScaleValuesJob {
  const void* stored;
  ValueType type;
  int components;
  int component;  ///< Negative for the length of all.
  double slope, intercept;
  double origin, unit;
  float* values;
};

}  // namespace weft::raster
