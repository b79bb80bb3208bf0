#pragma once

// For kernels whose items are long, such as rows. On a GPU each item is run by a crew, the 32
// threads of a warp, which all follow the same path and share out the inner loops. On a CPU a crew
// is one thread. A job asks for crews with `static constexpr bool by_crews = true`.

#include "core/kernel.h"

namespace weft::WEFT_TARGET {

#ifdef __CUDACC__

inline constexpr int crew_size = warp_threads;
WEFT_KERNEL int crew_member() { return threadIdx.x % crew_size; }

/// Every member must call these, and gets the same result.
WEFT_KERNEL std::uint64_t crew_or(std::uint64_t bits) {
  for (int reach = 1; reach < crew_size; reach *= 2) bits |= __shfl_xor_sync(~0U, bits, reach);
  return bits;
}
WEFT_KERNEL std::uint32_t from_first_member(std::uint32_t value) {
  return __shfl_sync(~0U, value, 0);
}
/// Makes what the members have written visible to each other.
WEFT_KERNEL void crew_sync() { __syncwarp(); }

/// Whole, aligned words.
WEFT_KERNEL void crew_copy(void* to, const void* from, std::size_t bytes) {
  for (std::size_t i = crew_member(); i < bytes / 4; i += crew_size)
    static_cast<std::uint32_t*>(to)[i] = static_cast<const std::uint32_t*>(from)[i];
}

#else

inline constexpr int crew_size = 1;
WEFT_KERNEL int crew_member() { return 0; }
WEFT_KERNEL std::uint64_t crew_or(std::uint64_t bits) { return bits; }
WEFT_KERNEL std::uint32_t from_first_member(std::uint32_t value) { return value; }
WEFT_KERNEL void crew_sync() {}
WEFT_KERNEL void crew_copy(void* to, const void* from, std::size_t bytes) {
  memcpy(to, from, bytes);
}

#endif

/// One atomic_add() for the whole crew.
WEFT_KERNEL std::uint32_t crew_reserve(std::uint32_t* used, std::uint32_t amount) {
  return from_first_member(crew_member() == 0 ? atomic_add(used, amount) : 0);
}

}  // namespace weft::WEFT_TARGET
