#pragma once

#include <cstdint>

#include "core/inline.h"
#include "weft/picture.h"

namespace weft {

/// Premultiplied; 65535 is 1.
struct Rgba16 {
  std::uint16_t r, g, b, a;
  bool operator==(const Rgba16&) const = default;
};

/// Smaller depths are nearer; this or more means that nothing was drawn.
inline constexpr float empty_depth = 1.f;

/// What lies behind less transmittance than this is not drawn.
inline constexpr float faintest_transmittance = 1.f / 1024;

struct Extent {
  int width = 0;
  int height = 0;

  [[nodiscard]] WEFT_INLINE std::int64_t pixels() const { return std::int64_t{width} * height; }
  bool operator==(const Extent&) const = default;
};

/// Pixels from the top left, up to but without `right` and `bottom`.
struct Rect {
  int left = 0, top = 0, right = 0, bottom = 0;

  [[nodiscard]] WEFT_INLINE static Rect of(Extent size) { return {0, 0, size.width, size.height}; }
  [[nodiscard]] WEFT_INLINE int width() const { return right - left; }
  [[nodiscard]] WEFT_INLINE int height() const { return bottom - top; }
  [[nodiscard]] WEFT_INLINE bool empty() const { return right <= left || bottom <= top; }
  [[nodiscard]] WEFT_INLINE Rect within(const Rect& other) const {
    const Rect common{left > other.left ? left : other.left, top > other.top ? top : other.top,
                      right < other.right ? right : other.right,
                      bottom < other.bottom ? bottom : other.bottom};
    return common.empty() ? Rect{} : common;
  }
  /// The smallest rectangle around both.
  [[nodiscard]] WEFT_INLINE Rect joined(const Rect& other) const {
    if (empty()) return other;
    if (other.empty()) return *this;
    return {left < other.left ? left : other.left, top < other.top ? top : other.top,
            right > other.right ? right : other.right,
            bottom > other.bottom ? bottom : other.bottom};
  }
  bool operator==(const Rect&) const = default;
};

}  // namespace weft
