#pragma once

// The ranks' pixels, as functions of the place, so that any process can work out any of them.

#include <cstddef>
#include <vector>

#include "trial.h"

namespace weft::test {

/// Writes a rank's colour, and returns its depth. Not for deep images.
float paint_pixel(const Shot& shot, int rank, int x, int y, std::byte* color);

struct OwnedFragment : Fragment {
  int rank;
};

/// The fragments of all ranks in one pixel.
[[nodiscard]] std::vector<OwnedFragment> paint_ray(const Shot& shot, int x, int y);

/// The custom operator takes each 3 bytes for a unit upper triangular 3x3 matrix modulo 256, and
/// multiplies those. They are stored with an offset, so that the empty pixel is not zero.
inline constexpr std::byte custom_empty{0x5a};
void merge_custom(const std::byte* front, const std::byte* back, std::byte* result,
                  std::size_t bytes);

[[nodiscard]] constexpr int channel_count(PixelFormat format) {
  return format == PixelFormat::float32 ? 1 : 4;
}
[[nodiscard]] constexpr bool holds_floats(PixelFormat format) {
  return format == PixelFormat::rgba32f || format == PixelFormat::float32;
}
/// The value that stands for 1.
[[nodiscard]] constexpr double full_scale(PixelFormat format) {
  return holds_floats(format) ? 1 : format == PixelFormat::rgba8 ? 255 : 65535;
}

}  // namespace weft::test
