#pragma once

// A grid's blocks without their ghosts, as boxes in the whole grid's indices.

#include "data/grid.h"
#include "io/held/census.h"

namespace weft::held {

struct GridPart {
  int rank;
  std::size_t block;
  Box box;
};

[[nodiscard]] Grid grid_of(const Census::Whole& whole);

/// Of all ranks, in rank order. The roll is of census_of(HeldGrid).
[[nodiscard]] std::vector<GridPart> parts_of(const Roll& roll, Association association);

/// Whether every element of `box` is in some part.
[[nodiscard]] bool covers(std::span<const GridPart> parts, const Box& box);

[[nodiscard]] inline Box shifted(const Box& box, const Index3& by) {
  return {box.low + by, box.high + by};
}

[[nodiscard]] inline Index3 index_of(const Extent3& extent) {
  return {extent[0], extent[1], extent[2]};
}

}  // namespace weft::held
