#pragma once

#include <cstdint>

#include "stream/tiles/levels.h"
#include "stream/tiles/warp.h"

namespace weft::stream::tiles {

inline constexpr int color_side = 16;

/// A frame's pixels in whole tiles, with a black row above them and a black tile to their left.
/// Borrowed.
struct Colors {
  std::uint32_t* values = nullptr;
  Extent size;

  [[nodiscard]] WEFT_INLINE Extent padded() const {
    return {rounded_up(size.width, color_side), rounded_up(size.height, color_side)};
  }
  [[nodiscard]] WEFT_INLINE int stride() const { return color_side + padded().width; }
  [[nodiscard]] WEFT_INLINE std::int64_t count() const {
    return std::int64_t{stride()} * (padded().height + 1);
  }
  [[nodiscard]] WEFT_INLINE std::uint32_t* row(std::int64_t y) const {
    return values + (y + 1) * stride() + color_side;
  }
};

/// Turns each band of a frame's colours into tokens.
struct ColorJob {
  static constexpr int contexts = 71;

  Colors frame;
  Levels levels;     ///< May lack values.
  Colors reference;  ///< May lack values.
  Warp warp;
  Token* tokens;         ///< With room() for each band.
  std::int32_t* counts;  ///< Of each band's tokens.

  /// A pixel takes 4 tokens at most, and a tile 1.
  [[nodiscard]] WEFT_INLINE std::int64_t room() const {
    return std::int64_t{5} * frame.padded().width * band_rows;
  }
};

}  // namespace weft::stream::tiles
