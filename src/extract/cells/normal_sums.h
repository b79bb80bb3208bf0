#pragma once

// A vertex's normal is the mean of the unit normals of the loops round it. They are summed as three
// whole numbers in one word, so no order of threads or ranks changes a bit.

#include <cstdint>

#include "extract/cells/views.h"

namespace weft {

using NormalSum = std::uint64_t;
inline constexpr int bits_an_axis = 21;
/// Leaves room for 127 loops.
inline constexpr float unit_normal = 8192;

/// A vertex on a boundary face, which other loops may reach from beyond.
struct RimVertex {
  Vec3f position;
  std::uint32_t vertex;
  NormalSum sum;
};

/// Fills in each rim vertex from its number, or with `back` stores its sum. An item is one of them.
struct CopyRimJob {
  RimVertex* rim;
  const Vec3f* positions;
  SplitSum<NormalSum>* sums;
  bool back;
};

/// An item is a vertex.
struct FinishNormalsJob {
  const SplitSum<NormalSum>* sums;
  Vec3f* normals;
};

}  // namespace weft
