#pragma once

// A word for each pixel of a block, on every target, so that a code does not depend on the width of
// a register. A CPU holds a Block in one or more registers. On a GPU it is spread over the first
// half of a crew, and the second half does the same work.

#include "core/crew.h"
#include "core/lane_pairs.h"
#include "image/packed_rows.h"

namespace weft::WEFT_TARGET {

#ifdef __CUDACC__
inline constexpr int block_parts = 1;
WEFT_KERNEL int column_of(int) { return crew_member() % block_pixels; }
#else
inline constexpr int block_parts = block_pixels / lanes;
/// That of the part's first lane.
WEFT_KERNEL int column_of(int part) { return part * lanes; }
#endif

// Unrolling keeps Blocks in registers. Where they do not fit, it only takes long to compile.
#if WEFT_LANES >= 8 || defined(__CUDACC__)
#define WEFT_BLOCK_LOOP WEFT_UNROLL for
#else
#define WEFT_BLOCK_LOOP _Pragma("GCC unroll 1") for
#endif
#define WEFT_EACH_PART(p) WEFT_BLOCK_LOOP(int p = 0; p < block_parts; ++p)

/// As a mask, each column has all bits set or none.
struct Block {
  Uint part[block_parts];

  Block() = default;
  WEFT_KERNEL Block(std::uint32_t word) { WEFT_EACH_PART(p) part[p] = word + Uint{}; }
};

// Column by column.

#define WEFT_BLOCK_FUNCTION(name, Second, second, result) \
  WEFT_KERNEL Block name(const Block& x, Second y) {      \
    Block all;                                            \
    WEFT_EACH_PART(p) {                                   \
      const Uint a = x.part[p];                           \
      const auto b = second;                              \
      all.part[p] = result;                               \
    }                                                     \
    return all;                                           \
  }
#define WEFT_OF_TWO_BLOCKS(name, result) WEFT_BLOCK_FUNCTION(name, const Block&, y.part[p], result)

WEFT_OF_TWO_BLOCKS(operator+, a + b)
WEFT_OF_TWO_BLOCKS(operator-, a - b)
WEFT_OF_TWO_BLOCKS(operator&, (a & b))
WEFT_OF_TWO_BLOCKS(operator|, a | b)
WEFT_OF_TWO_BLOCKS(operator^, a ^ b)
WEFT_OF_TWO_BLOCKS(smaller, min(a, b))
WEFT_BLOCK_FUNCTION(operator<<, int, y, a << b)
WEFT_BLOCK_FUNCTION(operator>>, int, y, a >> b)
/// The mask of the columns in which bit `y` is set.
WEFT_BLOCK_FUNCTION(has_bit, int, y, Uint(Int(a << (31 - b)) >> 31))
/// Masks that compare signed integers, unsigned ones and floats.
WEFT_OF_TWO_BLOCKS(less, Int(a) < Int(b) ? ~Uint{} : Uint{})
WEFT_OF_TWO_BLOCKS(less_unsigned, a < b ? ~Uint{} : Uint{})
WEFT_BLOCK_FUNCTION(less_as_float, float, y, bit_cast<Float>(a) < b ? ~Uint{} : Uint{})

// Each column by its own amount. 32 or more gives zero.
#if defined(WEFT_TARGET_AVX512)
WEFT_OF_TWO_BLOCKS(shift_up, Uint(_mm512_maskz_sllv_epi32(0xffff, __m512i(a), __m512i(b))))
WEFT_OF_TWO_BLOCKS(shift_down, Uint(_mm512_maskz_srlv_epi32(0xffff, __m512i(a), __m512i(b))))
#elif defined(WEFT_TARGET_AVX2)
WEFT_OF_TWO_BLOCKS(shift_up, Uint(_mm256_sllv_epi32(__m256i(a), __m256i(b))))
WEFT_OF_TWO_BLOCKS(shift_down, Uint(_mm256_srlv_epi32(__m256i(a), __m256i(b))))
#else
WEFT_OF_TWO_BLOCKS(shift_up, b < 32 ? a << b : Uint{})
WEFT_OF_TWO_BLOCKS(shift_down, b < 32 ? a >> b : Uint{})
#endif

#undef WEFT_OF_TWO_BLOCKS
#undef WEFT_BLOCK_FUNCTION

WEFT_KERNEL Block operator~(const Block& a) { return a ^ ~0U; }
/// The bits of `a` where `mask` is set, else those of `b`.
WEFT_KERNEL Block select(const Block& mask, const Block& a, const Block& b) {
  return b ^ (mask & (a ^ b));
}
WEFT_KERNEL Block low_bits(const Block& count) { return ~shift_up(~0U, count); }

/// The bits up to the highest one that is set: 0 to 32.
WEFT_KERNEL Block bit_length(const Block& words) {
  // Without the second highest bit, the conversion cannot round up to the next power of two.
  Block floats = words & ~(words >> 1);
  WEFT_EACH_PART(p) floats.part[p] = bit_cast<Uint>(to_float(Int(floats.part[p])));
  const Block exponent = floats >> 23;
  return smaller(exponent - smaller(exponent, 126), 32);
}

/// 0, 1, 2, ...
WEFT_KERNEL Block column_index() {
  Block index;
  WEFT_EACH_PART(p) index.part[p] = Uint(lane_index() + column_of(p));
  return index;
}

// Across columns.

#ifdef __CUDACC__

WEFT_KERNEL std::uint32_t first_column(const Block& block) {
  return from_first_member(block.part[0]);
}
WEFT_KERNEL unsigned column_bits(const Block& mask) {
  return __ballot_sync(~0U, mask.part[0]) & 0xffff;
}
template <int Columns>
WEFT_KERNEL Block moved_right(const Block& block, const Block& entering) {
  const Uint moved = __shfl_up_sync(~0U, block.part[0], Columns, block_pixels);
  return column_of(0) < Columns ? entering.part[0] : moved;
}

#else

WEFT_KERNEL std::uint32_t first_column(const Block& block) { return lane(block.part[0], 0); }

/// A bit for each column of a mask.
WEFT_KERNEL unsigned column_bits(const Block& mask) {
  unsigned bits = 0;
  WEFT_EACH_PART(p) bits |= mask_bits(Mask(mask.part[p])) << column_of(p);
  return bits;
}

/// The last `Lanes` lanes of `left`, then the first of `right`.
template <int Lanes, int... I>
WEFT_KERNEL Uint straddle([[maybe_unused]] Uint left, Uint right,
                          std::integer_sequence<int, I...>) {
#if WEFT_LANES == 1
  return right;
#else
  return __builtin_shufflevector(left, right, (lanes - Lanes + I)...);
#endif
}

/// `entering` is the same in all columns.
template <int Columns>
WEFT_KERNEL Block moved_right(const Block& block, const Block& entering) {
  Block moved;
  WEFT_UNROLL
  for (int p = 0; p < block_parts; ++p) {
    const int from = p - Columns / lanes;
    moved.part[p] = straddle<Columns % lanes>(from > 0 ? block.part[from - 1] : entering.part[0],
                                              from >= 0 ? block.part[from] : entering.part[0],
                                              std::make_integer_sequence<int, lanes>{});
  }
  return moved;
}

#endif

/// Each column's sum with all those to its left.
template <int Reach = 1>
WEFT_KERNEL Block running_sums(const Block& block) {
  if constexpr (Reach == block_pixels)
    return block;
  else
    return running_sums<2 * Reach>(block + moved_right<Reach>(block, 0));
}

/// Gives each column outside `mask` the value of the nearest one inside it to its left, if there is
/// one, else `before`.
template <int Reach = 1>
WEFT_KERNEL Block filled(const Block& block, const Block& mask, const Block& before) {
  if constexpr (Reach == block_pixels)
    return select(mask, block, before);
  else
    return filled<2 * Reach>(select(mask, block, moved_right<Reach>(block, 0)),
                             mask | moved_right<Reach>(mask, 0), before);
}

/// The bits that are set in any column.
WEFT_KERNEL std::uint32_t any_column(const Block& block) {
  std::uint32_t bits = 0;
  Uint parts{};
  WEFT_EACH_PART(p) parts |= block.part[p];
  for (int i = 0; i < lanes; ++i) bits |= lane(parts, i);
  return crew_or(bits);
}

// To and from memory. Pixels are `stride` words apart, and there are `count` of them.

/// The columns from `count` on get any value.
WEFT_KERNEL Block load_block(const std::uint32_t* from, int stride, int count) {
  Block block;
  WEFT_EACH_PART(p) {
    if (stride == 1) {
      block.part[p] = load<Uint>(from + column_of(p));
    } else {
      const Int pixel = min(lane_index() + column_of(p), splat(max(count - 1, 0)));
      block.part[p] = gather<Uint>(from, pixel * stride);
    }
  }
  return block;
}
WEFT_KERNEL void store_block(std::uint32_t* to, int stride, int count, const Block& block) {
  WEFT_EACH_PART(p) {
    const int first = column_of(p);
    if (stride == 1)
      store_first(to + first, block.part[p], count - first);
    else
      for (int i = 0; i < min(lanes, count - first); ++i)
        to[(first + i) * stride] = lane(block.part[p], i);
  }
}

/// For pixels of two words.
WEFT_KERNEL void load_blocks(const std::uint32_t* from, Block& first, Block& second) {
  WEFT_EACH_PART(p) {
    const Words words = load_pairs(from + 2 * column_of(p));
    first.part[p] = Uint(words.first);
    second.part[p] = Uint(words.second);
  }
}
WEFT_KERNEL void store_blocks(std::uint32_t* to, int count, const Block& first,
                              const Block& second) {
  WEFT_EACH_PART(p)
  store_first_pairs(to + 2 * column_of(p), {Int(first.part[p]), Int(second.part[p])},
                    count - column_of(p));
}

}  // namespace weft::WEFT_TARGET
