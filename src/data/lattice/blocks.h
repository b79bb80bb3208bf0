#pragma once

// The blocks of a sparse lattice, as kernels see them too.

#include <cstdint>

#include "core/vec.h"

namespace weft {

inline constexpr int site_block_side = 8;
inline constexpr int sites_a_block = site_block_side * site_block_side * site_block_side;
/// A cluster is the fluid blocks within a cube of so many blocks a side.
inline constexpr int cluster_side = 4;

/// Sites from `low` up to, but without, `high`.
struct SiteBox {
  Vector3<std::int32_t> low, high;
};

/// Where a site lies in its block; x runs fastest.
WEFT_INLINE constexpr int slot_in_block(int x, int y, int z) {
  return ((z & 7) * site_block_side + (y & 7)) * site_block_side + (x & 7);
}

/// A normal is three signed numbers of ten bits, x lowest, of which this one stands for 1.
inline constexpr int site_normal_one = 511;

}  // namespace weft
