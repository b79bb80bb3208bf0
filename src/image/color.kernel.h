#pragma once

// Pixels as lanes of floats from 0 to 1.

#include "core/lane_pairs.h"
#include "image/pixels.h"

namespace weft::WEFT_TARGET {

/// An item of launch_pixel_runs(). `count` may exceed the lanes.
struct PixelRun {
  int x, y, count;
  std::int64_t offset;  ///< Of the first pixel, in a frame `width` wide.
};

WEFT_KERNEL PixelRun pixel_run(const Rect& pixels, int width, std::int64_t item) {
  const int runs = (pixels.width() + lanes - 1) / lanes;
  const int x = pixels.left + static_cast<int>(item) % runs * lanes;
  const int y = pixels.top + static_cast<int>(item) / runs;
  return {x, y, pixels.right - x, std::int64_t{y} * width + x};
}

/// Premultiplied.
struct Color {
  Float3 rgb;
  Float alpha;
};

WEFT_KERNEL Color over(const Color& front, const Color& back) {
  const Float through = 1.f - front.alpha;
  return {{fma(through, back.rgb.x, front.rgb.x), fma(through, back.rgb.y, front.rgb.y),
           fma(through, back.rgb.z, front.rgb.z)},
          fma(through, back.alpha, front.alpha)};
}

/// The whole number nearest to `value` * `one`, from 0 to `one`.
WEFT_KERNEL Int quantised(Float value, float one) {
  return to_int(fma(clamp(value, 0.f, 1.f), splat(one), splat(0.5f)));
}

/// `one` is the stored value that stands for 1.
WEFT_KERNEL Color from_rgba16(const Words& pixel, float one = 65535) {
  const auto channel = [&](Int word) { return to_float(word & 0xffff) * (1 / one); };
  return {{channel(pixel.first), channel(pixel.first >> 16), channel(pixel.second)},
          channel(pixel.second >> 16)};
}

WEFT_KERNEL Words to_rgba16(const Color& color, float one = 65535) {
  return {quantised(color.rgb.x, one) | quantised(color.rgb.y, one) << 16,
          quantised(color.rgb.z, one) | quantised(color.alpha, one) << 16};
}

WEFT_KERNEL Color from_rgba8(Int pixel) {
  const auto channel = [&](int shift) { return to_float(pixel >> shift & 0xff) * (1.f / 255); };
  return {{channel(0), channel(8), channel(16)}, channel(24)};
}

WEFT_KERNEL Int to_rgba8(const Color& color) {
  return quantised(color.rgb.x, 255) | quantised(color.rgb.y, 255) << 8 |
         quantised(color.rgb.z, 255) << 16 | quantised(color.alpha, 255) << 24;
}

WEFT_KERNEL Color from_straight_rgba8(Int pixel) {
  const Float alpha = to_float(pixel >> 24 & 0xff) * (1.f / 255);
  const Float3 rgb{to_float(pixel & 0xff), to_float(pixel >> 8 & 0xff),
                   to_float(pixel >> 16 & 0xff)};
  return {rgb * (alpha * (1.f / 255)), alpha};
}

WEFT_KERNEL Int to_straight_rgba8(const Color& color) {
  // Dividing by less would magnify rounding errors, which depend on the partition, into colours.
  return to_rgba8(Color{color.rgb * (1.f / max(color.alpha, splat(4.f / 255))), color.alpha});
}

}  // namespace weft::WEFT_TARGET
