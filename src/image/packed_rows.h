#pragma once

// The sparse form in which rows of pixels travel, and from which they are blended.
//
// A directory with an entry for each row comes first, then the rows' pixels in any order. An entry
// is a PackedRow and `mask_words` 64-bit words. Bit `i` of those says that the row holds block `i`:
// the pixels from origin() + 16 `i`, 16 of them or as many as lie between `left` and `right`.
// A row is the colours of all its blocks, then their depths, and starts on a multiple of 64 bytes.

#include <cstddef>
#include <cstdint>

#include "core/inline.h"

namespace weft {

inline constexpr int block_pixels = 16;
inline constexpr int packed_alignment = 64;

[[nodiscard]] WEFT_INLINE std::size_t packed_aligned(std::size_t bytes) {
  return (bytes + packed_alignment - 1) / packed_alignment * packed_alignment;
}

struct PackedRow {
  std::uint32_t start;  ///< From the directory's first byte, in units of `packed_alignment`.
  std::uint32_t count;  ///< Of pixels.
};

/// What a pixel is made of.
struct PixelShape {
  std::int32_t color_bytes;
  std::int32_t channel_bytes;  ///< Of a colour's channels: 1, 2 or 4.
  bool has_depth;              ///< A float. 1 or more, and NaN, make the pixel empty.

  [[nodiscard]] WEFT_INLINE int bytes() const { return color_bytes + (has_depth ? 4 : 0); }
};

/// Without columns (`left` == `right`) there are no masks, and a row is a plain list of records.
struct PackedShape {
  PixelShape pixel;
  std::int32_t rows;
  std::int32_t left, right;

  [[nodiscard]] WEFT_INLINE int origin() const { return left / block_pixels * block_pixels; }
  [[nodiscard]] WEFT_INLINE int blocks() const {
    return left == right ? 0 : (right - origin() + block_pixels - 1) / block_pixels;
  }
  [[nodiscard]] WEFT_INLINE int mask_words() const { return (blocks() + 63) / 64; }
  [[nodiscard]] WEFT_INLINE std::size_t entry_bytes() const {
    return sizeof(PackedRow) + sizeof(std::uint64_t) * mask_words();
  }
  [[nodiscard]] WEFT_INLINE std::size_t directory_bytes() const {
    return packed_aligned(entry_bytes() * rows);
  }
  [[nodiscard]] WEFT_INLINE std::size_t row_bytes(std::size_t count) const {
    return packed_aligned(count * pixel.bytes());
  }
  [[nodiscard]] WEFT_INLINE PackedRow* entry(std::byte* packed, int row) const {
    return reinterpret_cast<PackedRow*>(packed + entry_bytes() * row);
  }
};

[[nodiscard]] WEFT_INLINE std::uint64_t* mask_of(PackedRow* entry) {
  return reinterpret_cast<std::uint64_t*>(entry + 1);
}
[[nodiscard]] WEFT_INLINE std::byte* pixels_of(std::byte* packed, const PackedRow& entry) {
  return packed + std::size_t{entry.start} * packed_alignment;
}

}  // namespace weft
