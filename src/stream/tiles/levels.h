#pragma once

#include <cstdint>

#include "stream/tiles/token.h"
#include "weft/rect.h"

namespace weft::stream::tiles {

/// Nearness is coded as whole levels: 0 where nothing shows, else from 1 to `top_level`.
inline constexpr int top_level = (1 << 19) - 1;
/// How far a decoded level may be from the true one, rounded.
inline constexpr int level_tolerance = 7;

WEFT_INLINE int rounded_up(int length, int tile) { return (length + tile - 1) / tile * tile; }

/// A frame's levels as the decoder has them, in whole tiles. Borrowed.
struct Levels {
  std::int32_t* values = nullptr;
  Extent size;

  [[nodiscard]] WEFT_INLINE Extent padded() const {
    return {rounded_up(size.width, band_rows), rounded_up(size.height, band_rows)};
  }
  [[nodiscard]] WEFT_INLINE std::int32_t* row(std::int64_t y) const {
    return values + y * padded().width;
  }
};

}  // namespace weft::stream::tiles
