#pragma once

#include <cmath>

namespace weft {

/// How values are spread over a palette's columns: evenly, or, if `width` is positive, evenly
/// within about `width` of `centre` and logarithmically beyond.
struct ValueAxis {
  double low = 0;
  double high = 1;
  double centre = 0;
  double width = 0;

  [[nodiscard]] double warped(double value) const {
    if (width == 0) return value;
    return std::copysign(std::log2(1 + std::abs(value - centre) / width), value - centre);
  }
  /// 0 at `low`, 1 at `high`.
  [[nodiscard]] double position_of(double value) const {
    return (warped(value) - warped(low)) / (warped(high) - warped(low));
  }
  [[nodiscard]] double value_at(double position) const {
    const double at = std::lerp(warped(low), warped(high), position);
    return width == 0 ? at : centre + std::copysign(width * (std::exp2(std::abs(at)) - 1), at);
  }
};

}  // namespace weft
