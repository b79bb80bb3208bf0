#pragma once

// A stack of bits for each column of a Block, all kept in one array of words. A column adds a word
// to the array whenever it has 32 bits together. Reading undoes the writing step by step, last
// value first, and so finds each word where it needs it without being told whose it is.

#include "image/block.kernel.h"

namespace weft::WEFT_TARGET {

/// `mask ? a : b`, which single values would do by a branch that cannot be foreseen.
WEFT_KERNEL Uint pick(Mask mask, Uint a, Uint b) {
#if WEFT_LANES == 1
  return b ^ ((a ^ b) & -Uint{mask});
#else
  return mask ? a : b;
#endif
}

class BitWriter {
 public:
  /// Writes up to a block beyond `limit`.
  WEFT_KERNEL BitWriter(std::uint32_t* words, std::uint32_t* limit) : next_(words), limit_(limit) {}

  /// `values` fit in their `lengths`, which are from 0 to 32.
  WEFT_KERNEL void push(const Block& values, const Block& lengths) {
    WEFT_EACH_PART(p) {
      Uint &bits = bits_.part[p], &held = held_.part[p];
      const Uint total = held + lengths.part[p], word = bits | values.part[p] << held;
      const Mask full = Int(total) > 31;
      const unsigned chosen = part_bits(full);
      store_chosen(next_, chosen, word);
      next_ += count_chosen(chosen);
      bits = pick(full, shift_down(values.part[p], 32 - held), word);
      held = total & 31;
    }
    next_ = min(next_, limit_);
  }
  WEFT_KERNEL void push_word(std::uint32_t word) {
    *next_ = word;
    next_ = min(next_ + 1, limit_);
  }
  /// Stores the bits that are left over, under a 1 that shows how many they are.
  WEFT_KERNEL void finish() { push(1, 32 - held_); }

  /// At the limit, the words are not valid.
  [[nodiscard]] WEFT_KERNEL std::uint32_t* end() const { return next_; }

 private:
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
    Block values;
    WEFT_EACH_PART(i) {
      const int p = block_parts - 1 - i;
      Uint &bits = bits_.part[p], &held = held_.part[p];
      const Mask lacking = Int(held) < Int(lengths.part[p]);
      const unsigned chosen = part_bits(lacking);
      end_ -= count_chosen(chosen);
      const Uint word = pick(lacking, load_chosen(end_, chosen), bits);
      held = (held - lengths.part[p]) & 31;
      values.part[p] = word >> held | shift_up(pick(lacking, bits, Uint{}), 32 - held);
      bits = word & ~(~Uint{} << held);
    }
    return values;
  }
  WEFT_KERNEL std::uint32_t pop_word() { return *--end_; }

 private:
  Block bits_, held_;
  const std::uint32_t* end_;
};

}  // namespace weft::WEFT_TARGET
