#pragma once

#include "data/partition.h"

namespace weft {

/// A split of some cells, and how many boxes it has.
struct BoxPieces {
  int count;
  Partition partition;
};

/// At least `wanted` pieces, unless they would then be mostly ghost layers.
[[nodiscard]] BoxPieces pieces_of(const Box& cells, double wanted);

}  // namespace weft
