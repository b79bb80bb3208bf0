#pragma once

// A word for each pixel of a block, on every target, so that a code does not depend on the width of
// a register.

#include "image/block_parts.kernel.h"

namespace weft::WEFT_TARGET {

inline constexpr int block_parts = block_pixels / part_columns;

#ifdef __CUDACC__
#define WEFT_EACH_PART(p) for (int p = 0; p < block_parts; ++p)
#else
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
// No further, so that the compiler still vectorises the scalar target's 16 parts.
#define WEFT_EACH_PART(p) _Pragma("GCC unroll 4") for (int p = 0; p < block_parts; ++p)
// NOLINTEND(bugprone-macro-parentheses)
#endif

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
/// By amounts from 0 to 32.
WEFT_OF_TWO_BLOCKS(shift_up, shift_up(a, b))
WEFT_OF_TWO_BLOCKS(shift_down, shift_down(a, b))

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

WEFT_KERNEL std::uint32_t first_column(const Block& block) { return first_of(block.part[0]); }

/// A bit for each column of a mask.
WEFT_KERNEL unsigned column_bits(const Block& mask) {
  unsigned bits = 0;
  WEFT_EACH_PART(p) bits |= part_bits(Mask(mask.part[p])) << p * part_columns;
  return bits;
}

/// Each column less the one to its left, which for the first is `before`.
WEFT_KERNEL Block steps(const Block& block, std::uint32_t before) {
  Block result;
  Uint left = before + Uint{};
  WEFT_EACH_PART(p) {
    result.part[p] = block.part[p] - straddle<1>(left, block.part[p]);
    left = block.part[p];
  }
  return result;
}

template <int Reach = 1>
WEFT_KERNEL Uint running_sums(Uint part) {
  if constexpr (Reach == part_columns)
    return part;
  else
    return running_sums<2 * Reach>(part + straddle<Reach>(Uint{}, part));
}
/// Undoes steps().
WEFT_KERNEL Block running_sums(const Block& block, std::uint32_t before) {
  Block sums;
  WEFT_EACH_PART(p) before = last_of(sums.part[p] = running_sums(block.part[p]) + before);
  return sums;
}

template <int Reach = 1>
WEFT_KERNEL Uint filled(Uint part, Uint mask, std::uint32_t before) {
  if constexpr (Reach == part_columns)
    return (part & mask) | (before & ~mask);
  else
    return filled<2 * Reach>((part & mask) | (straddle<Reach>(Uint{}, part) & ~mask),
                             mask | straddle<Reach>(Uint{}, mask), before);
}
/// Gives each column outside `mask` the value of the one to its left, which for the first is
/// `before`.
WEFT_KERNEL Block filled(const Block& block, const Block& mask, std::uint32_t before) {
  Block result;
  WEFT_EACH_PART(p) before = last_of(result.part[p] = filled(block.part[p], mask.part[p], before));
  return result;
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
  WEFT_EACH_PART(p) {
    store_first_pairs(to + 2 * column_of(p), {Int(first.part[p]), Int(second.part[p])},
                      count - column_of(p));
  }
}

}  // namespace weft::WEFT_TARGET
