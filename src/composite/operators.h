#pragma once

#include <cstddef>
#include <span>

#include "composite/merge_jobs.h"
#include "core/device.h"

namespace weft::composite {

/// One of the arrays that make up an image.
struct PlaneFormat {
  std::size_t pixel_bytes;
  void (*clear)(void* pixels, int count);  ///< Makes pixels empty.
};

/// An associative way to merge two pixels, which leaves a pixel merged with an empty one as it is.
struct Operator {
  std::span<const PlaneFormat> planes;
  void (*merge)(Device device, const MergeRows& job, int rows);
};

extern const Operator nearest_operator;
extern const Operator over_operator;
extern const Operator maximum_operator;

/// How many rows are worth a thread's while.
[[nodiscard]] inline int row_grain(int width) { return 1 + (1 << 16) / (width + 1); }

}  // namespace weft::composite
