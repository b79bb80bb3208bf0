#pragma once

#include <cstdint>

#include "core/buffer.h"
#include "core/gpu.h"

namespace weft {

/// Replaces each count by the sum of those before it, and returns the sum of all, which must fit
/// in a Count (uint32_t or uint64_t).
template <class Count>
std::uint64_t exclusive_scan(Buffer<Count>& counts) {
  if (counts.on_gpu()) return gpu::exclusive_scan(counts.data(), counts.size());
  std::uint64_t sum = 0;
  for (Count& count : counts.span()) sum += std::exchange(count, static_cast<Count>(sum));
  return sum;
}

}  // namespace weft
