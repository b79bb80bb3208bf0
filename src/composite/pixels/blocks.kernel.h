#pragma once

#include "composite/pixels/jobs.h"
#include "core/crew.h"

namespace weft::WEFT_TARGET {

WEFT_KERNEL void ask_for([[maybe_unused]] const std::byte* soon_needed) {
#if WEFT_LANES > 1
  __builtin_prefetch(soon_needed);
#endif
}

WEFT_KERNEL bool differ(const std::byte* a, const std::byte* b, int bytes) {
  Mask any_differs{};
  for (int word = 0; word < bytes / 4; word += lanes)
    any_differs |= load_first<Int>(a + 4 * word, bytes / 4 - word) !=
                   load_first<Int>(b + 4 * word, bytes / 4 - word);
  for (int i = bytes / 4 * 4; i < bytes; ++i)
    if (a[i] != b[i]) return true;
  return any(any_differs);
}

template <class Test>
WEFT_KERNEL bool any_word(const std::byte* words, int count, const Test& test) {
  Mask found{};
  for (; count >= lanes; count -= lanes, words += 4 * lanes) found |= test(load<Uint>(words));
  if (count > 0) found |= test(load_first<Uint>(words, count)) & (lane_index() < count);
  return any(found);
}

struct IsNear {
  WEFT_KERNEL Mask operator()(Uint depths) const { return bit_cast<Float>(depths) < empty_depth; }
};
struct IsNotBlank {
  std::uint32_t blank;
  WEFT_KERNEL Mask operator()(Uint words) const { return words != blank; }
};

/// Bit `i` is `test(first + i)`, for the blocks below `end`. The crew shares the tests.
template <class Test>
WEFT_KERNEL std::uint64_t mask_where(int first, int end, const Test& test) {
  std::uint64_t mask = 0;
  for (int bit = crew_member(); bit < min(64, end - first); bit += crew_size)
    mask |= std::uint64_t{test(first + bit)} << bit;
  return crew_or(mask);
}

/// One row of a raster, in the blocks of its packed form.
class Blocks {
 public:
  WEFT_KERNEL Blocks(const composite::Raster& raster, const PackedShape& shape, composite::Row row,
                     const composite::Blank& blank)
      : shape_(shape),
        origin_(shape.origin()),
        blank_(blank),
        color_(raster.color_at(shape.left, row, shape.pixel.color_bytes)),
        depth_(raster.depth_at(shape.left, row)) {}

  [[nodiscard]] WEFT_KERNEL int begin(int block) const {
    return max(origin_ + block * block_pixels, shape_.left);
  }
  [[nodiscard]] WEFT_KERNEL int end(int block) const {
    return min(origin_ + (block + 1) * block_pixels, shape_.right);
  }
  [[nodiscard]] WEFT_KERNEL int size(int block) const { return end(block) - begin(block); }

  [[nodiscard]] WEFT_KERNEL bool drawn(int block) const {
    if (shape_.pixel.has_depth) return any_word(depth(block), size(block), IsNear{});
    if (blank_.pixels) return differ(color(block), blank_.pixels, color_bytes(block));
    return any_word(color(block), color_bytes(block) / 4, IsNotBlank{blank_.word});
  }

  /// drawn() for the blocks of one word of a mask, with short cuts for the commonest pixels.
  [[nodiscard]] WEFT_KERNEL std::uint64_t drawn_mask(int word) const {
    if (shape_.pixel.has_depth) return scan(word, depth_, IsNear{});
    if (shape_.pixel.color_bytes == 4 && !blank_.pixels)
      return scan(word, color_, IsNotBlank{blank_.word});
    return mask_where(64 * word, shape_.blocks(), [&](int block) { return drawn(block); });
  }

  [[nodiscard]] WEFT_KERNEL bool differs(const Blocks& other, int block) const {
    return differ(color(block), other.color(block), color_bytes(block)) ||
           (shape_.pixel.has_depth && differ(depth(block), other.depth(block), 4 * size(block)));
  }

  /// How many pixels the blocks of one word of a mask have.
  [[nodiscard]] WEFT_KERNEL std::uint32_t pixels(std::uint64_t mask, int word) const {
    const int last = shape_.blocks() - 1;
    int count = count_bits(mask) * block_pixels;
    if (word == 0 && (mask & 1) != 0) count -= shape_.left - origin_;
    if (word == last / 64 && mask >> last % 64 != 0)
      count -= origin_ + shape_.blocks() * block_pixels - shape_.right;
    return count;
  }

 private:
  /// For pixels that one word, in `words`, shows to be drawn.
  template <class Test>
  WEFT_KERNEL std::uint64_t scan(int word, const std::byte* words, const Test& test) const {
    const int last = shape_.blocks() - 1;
    return mask_where(64 * word, last + 1, [&](int block) WEFT_LAMBDA {
      if (block == 0 || block == last) return drawn(block);
      const std::int64_t pixel = origin_ - shape_.left + block * block_pixels;
      ask_for(words + 4 * pixel + 2048);  // The hardware does not look across pages.
      const bool found = any_word(words + 4 * pixel, block_pixels, test);
      if (found) ask_for(color_ + pixel * shape_.pixel.color_bytes);
      return found;
    });
  }

  [[nodiscard]] WEFT_KERNEL const std::byte* color(int block) const {
    return color_ + std::int64_t{begin(block) - shape_.left} * shape_.pixel.color_bytes;
  }
  [[nodiscard]] WEFT_KERNEL const std::byte* depth(int block) const {
    return depth_ + std::int64_t{begin(block) - shape_.left} * 4;
  }
  [[nodiscard]] WEFT_KERNEL int color_bytes(int block) const {
    return size(block) * shape_.pixel.color_bytes;
  }

  PackedShape shape_;
  int origin_;
  composite::Blank blank_;
  const std::byte* color_;
  const std::byte* depth_;
};

}  // namespace weft::WEFT_TARGET
