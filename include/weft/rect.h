#pragma once

#include <cstdint>

// The members are always inlined: kernels for every instruction set use them.

namespace weft {

struct Extent {
  int width = 0;
  int height = 0;

  [[nodiscard, gnu::always_inline]] constexpr std::int64_t pixels() const {
    return std::int64_t{width} * height;
  }
  bool operator==(const Extent&) const = default;
};

/// Pixels from the top left, up to but without `right` and `bottom`.
struct Rect {
  int left = 0, top = 0, right = 0, bottom = 0;

  [[nodiscard, gnu::always_inline]] static constexpr Rect of(Extent size) {
    return {0, 0, size.width, size.height};
  }
  [[nodiscard, gnu::always_inline]] constexpr int width() const { return right - left; }
  [[nodiscard, gnu::always_inline]] constexpr int height() const { return bottom - top; }
  [[nodiscard, gnu::always_inline]] constexpr bool empty() const {
    return right <= left || bottom <= top;
  }
  [[nodiscard, gnu::always_inline]] constexpr Rect within(const Rect& other) const {
    const Rect common{left > other.left ? left : other.left, top > other.top ? top : other.top,
                      right < other.right ? right : other.right,
                      bottom < other.bottom ? bottom : other.bottom};
    return common.empty() ? Rect{} : common;
  }
  /// The smallest rectangle around both.
  [[nodiscard, gnu::always_inline]] constexpr Rect joined(const Rect& other) const {
    if (empty()) return other;
    if (other.empty()) return *this;
    return {left < other.left ? left : other.left, top < other.top ? top : other.top,
            right > other.right ? right : other.right,
            bottom > other.bottom ? bottom : other.bottom};
  }
  bool operator==(const Rect&) const = default;
};

}  // namespace weft
