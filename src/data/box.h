#pragma once

#include <cstdint>

#include "core/vec.h"

namespace weft {

/// The points or cells of a grid from `low` up to, but without, `high`. In memory x runs fastest.
struct Box {
  Index3 low{0, 0, 0};
  Index3 high{0, 0, 0};

  [[nodiscard]] WEFT_INLINE Index3 size() const { return high - low; }
  [[nodiscard]] WEFT_INLINE bool empty() const {
    return high.x <= low.x || high.y <= low.y || high.z <= low.z;
  }
  [[nodiscard]] WEFT_INLINE std::int64_t count() const {
    return empty() ? 0 : size().x * size().y * size().z;
  }
  /// Where the element with the grid's index `at` lies in an array over this box.
  [[nodiscard]] WEFT_INLINE std::int64_t offset(const Index3& at) const {
    return ((at.z - low.z) * size().y + (at.y - low.y)) * size().x + (at.x - low.x);
  }
  /// With `before` more layers on the low sides and `after` on the high ones. Empty stays empty.
  [[nodiscard]] WEFT_INLINE Box grown(std::int64_t before, std::int64_t after) const {
    if (empty()) return {};
    return {low - Index3{before, before, before}, high + Index3{after, after, after}};
  }
  [[nodiscard]] WEFT_INLINE Box within(const Box& other) const {
    Box common = *this;
    for (int axis = 0; axis < 3; ++axis) {
      if (other.low[axis] > low[axis]) common.low[axis] = other.low[axis];
      if (other.high[axis] < high[axis]) common.high[axis] = other.high[axis];
    }
    return common.empty() ? Box{} : common;
  }
  bool operator==(const Box&) const = default;
};

}  // namespace weft
