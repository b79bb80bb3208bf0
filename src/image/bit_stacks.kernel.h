#pragma once

// A stack of bits for each column of a Block, all kept in one array of words. A column adds a word
// to the array whenever it has 32 bits together. Reading undoes the writing step by step, last
// value first, and so finds each word where it needs it without being told whose it is.

#include "image/block.kernel.h"

namespace weft::WEFT_TARGET {

// store_chosen() stores the columns whose bits are set in `chosen` side by side, and may overwrite
// a whole block. load_chosen() puts them back, and gives the other columns any value.

#if defined(WEFT_TARGET_AVX512)

// Through a register: AMD's Zen 4 is very slow to compress into memory.
WEFT_KERNEL void store_chosen(std::uint32_t* to, unsigned chosen, const Block& block) {
  const auto words = __m512i(block.part[0]);
  store(to, _mm512_mask_compress_epi32(words, chosen, words));
}
WEFT_KERNEL Block load_chosen(const std::uint32_t* from, unsigned chosen) {
  const auto words = load<__m512i>(from);
  Block block;
  block.part[0] = Uint(_mm512_mask_expand_epi32(words, chosen, words));
  return block;
}

#elif defined(WEFT_TARGET_AVX2)

/// For each choice of lanes, where each lane takes its word from.
struct LaneOrders {
  std::uint8_t closing[256][lanes], opening[256][lanes];
};
static constexpr LaneOrders lane_orders = [] {
  LaneOrders orders{};
  for (int chosen = 0; chosen < 256; ++chosen)
    for (int i = 0, place = 0; i < lanes; ++i)
      if (chosen >> i & 1) {
        orders.closing[chosen][place] = i;
        orders.opening[chosen][i] = place++;
      }
  return orders;
}();

WEFT_KERNEL Uint reordered(Uint words, const std::uint8_t* order) {
  return Uint(
      _mm256_permutevar8x32_epi32(__m256i(words), _mm256_cvtepu8_epi32(_mm_loadu_si64(order))));
}
WEFT_KERNEL void store_chosen(std::uint32_t* to, unsigned chosen, const Block& block) {
  store(to, reordered(block.part[0], lane_orders.closing[chosen & 0xff]));
  store(to + count_bits(chosen & 0xff), reordered(block.part[1], lane_orders.closing[chosen >> 8]));
}
WEFT_KERNEL Block load_chosen(const std::uint32_t* from, unsigned chosen) {
  Block block;
  block.part[0] = reordered(load<Uint>(from), lane_orders.opening[chosen & 0xff]);
  block.part[1] =
      reordered(load<Uint>(from + count_bits(chosen & 0xff)), lane_orders.opening[chosen >> 8]);
  return block;
}

#elif defined(__CUDACC__)

WEFT_KERNEL int place_among(unsigned chosen) {
  return count_bits(chosen & ((1U << column_of(0)) - 1));
}
WEFT_KERNEL void store_chosen(std::uint32_t* to, unsigned chosen, const Block& block) {
  if (chosen >> crew_member() & 1) to[place_among(chosen)] = block.part[0];
}
WEFT_KERNEL Block load_chosen(const std::uint32_t* from, unsigned chosen) {
  return from[place_among(chosen)];
}

#else

WEFT_KERNEL void store_chosen(std::uint32_t* to, unsigned chosen, const Block& block) {
  for (int i = 0; i < block_pixels; to += chosen >> i++ & 1)
    *to = lane(block.part[i / lanes], i % lanes);
}
WEFT_KERNEL Block load_chosen(const std::uint32_t* from, unsigned chosen) {
  Block block = 0;
  for (int i = 0; i < block_pixels; from += chosen >> i++ & 1)
    set_lane(block.part[i / lanes], i % lanes, *from);
  return block;
}

#endif

class BitWriter {
 public:
  /// Writes up to a block beyond `limit`.
  WEFT_KERNEL BitWriter(std::uint32_t* words, std::uint32_t* limit) : next_(words), limit_(limit) {}

  /// `values` fit in their `lengths`, which are from 0 to 32.
  WEFT_KERNEL void push(const Block& values, const Block& lengths) {
    const Block total = held_ + lengths;
    const Block full = less(31, total);
    const Block words = bits_ | shift_up(values, held_);
    append(words, column_bits(full));
    bits_ = select(full, shift_down(values, 32 - held_), words);
    held_ = total & 31;
  }
  WEFT_KERNEL void push_word(std::uint32_t word) {
    *next_ = word;
    next_ = min(next_ + 1, limit_);
  }
  /// Stores the bits that are left over, under a 1 that shows how many they are.
  WEFT_KERNEL void finish() { append(bits_ | shift_up(1, held_), (1U << block_pixels) - 1); }

  /// At the limit, the words are not valid.
  [[nodiscard]] WEFT_KERNEL std::uint32_t* end() const { return next_; }

 private:
  WEFT_KERNEL void append(const Block& words, unsigned chosen) {
    store_chosen(next_, chosen, words);
    next_ = min(next_ + count_bits(chosen), limit_);
  }

  Block bits_ = 0, held_ = 0;
  std::uint32_t *next_, *limit_;
};

class BitReader {
 public:
  /// From where a writer finished.
  WEFT_KERNEL explicit BitReader(const std::uint32_t* end) : end_(end - block_pixels) {
    const Block marked = load_block(end_, 1, block_pixels);
    held_ = bit_length(marked) - 1;
    bits_ = marked & low_bits(held_);
  }

  WEFT_KERNEL Block pop(const Block& lengths) {
    const Block lacking = less(held_, lengths);
    const unsigned chosen = column_bits(lacking);
    end_ -= count_bits(chosen);
    const Block words = select(lacking, load_chosen(end_, chosen), bits_);
    held_ = (held_ - lengths) & 31;
    const Block values = shift_down(words, held_) | shift_up(bits_ & lacking, 32 - held_);
    bits_ = words & low_bits(held_);
    return values;
  }
  WEFT_KERNEL std::uint32_t pop_word() { return *--end_; }

 private:
  Block bits_, held_;
  const std::uint32_t* end_;
};

}  // namespace weft::WEFT_TARGET
