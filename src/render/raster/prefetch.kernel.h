#pragma once

// An element leads to its indices and they to its vertices, each a miss of the cache. SIMD targets
// ask for both some registers ahead, while a GPU has other threads to run.

#include "render/raster/elements.kernel.h"

namespace weft::WEFT_TARGET {

/// Asks for the cache line of each lane's `table[index]`.
template <class Entry>
WEFT_KERNEL void prefetch_each([[maybe_unused]] const Entry* table, [[maybe_unused]] Int index) {
#if WEFT_LANES > 1
  std::uint32_t words[lanes];
  store(words, index * int{sizeof(Entry) / 4});
  // Without this, g++ extracts lanes slowly, or drops a function that only prefetches.
  asm volatile("" : "+m"(words));
  WEFT_UNROLL
  for (const std::uint32_t word : words)
    __builtin_prefetch(reinterpret_cast<const std::uint32_t*>(table) + word);
#endif
}

WEFT_KERNEL void prefetch_indices(const Elements& elements, Int element) {
  const int stride = elements.shape == Shape::triangle ? 3 : elements.shape == Shape::line ? 2 : 1;
  prefetch_each(elements.indices, element * stride);
}

WEFT_KERNEL void prefetch_corners(const Vec3f* vertices, const Vector3<Int>& corners) {
  WEFT_UNROLL
  for (int k = 0; k < 3; ++k) prefetch_each(vertices, corners[k]);
}

}  // namespace weft::WEFT_TARGET
