#pragma once

// When and how a viewer's picture or a wall's is made exact.

#include <algorithm>
#include <chrono>

namespace weft::serve {

inline constexpr std::chrono::milliseconds time_until_rest{150};

/// How much of the exact picture to draw at a time, if that is `work` times as much as a frame in
/// motion which took `drawing`.
[[nodiscard]] inline double share_of_a_band(std::chrono::duration<double> drawing, double work) {
  constexpr std::chrono::duration<double> band_time = std::chrono::milliseconds(50);
  const auto band = std::max(band_time, drawing);
  return band / std::max(band, drawing * work);
}

}  // namespace weft::serve
