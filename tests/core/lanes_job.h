#pragma once

#include <cstdint>

namespace weft {

/// Uses most lane operations: out[i] = exp2(log2(table[count - 1 - i]) / 2), and counts those
/// over 2.
struct RootsJob {
  const float* table;
  float* out;
  std::uint32_t* over_two;
  std::int32_t count;
};

}  // namespace weft
