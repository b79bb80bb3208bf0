#pragma once

#include <cmath>
#include <vector>

#include "stream/frame.h"

namespace weft::test {

struct Still {
  Extent size;
  std::vector<Rgba8> pixels;

  [[nodiscard]] stream::FrameView view() const { return {.size = size, .color = pixels}; }
  Rgba8& at(int x, int y) { return pixels[std::size_t(y) * size.width + x]; }
};

/// A rippled disc that drifts and turns on a plain background.
inline Still moving_picture(Extent size, int time) {
  Still still{size, std::vector<Rgba8>(size.pixels(), {82, 87, 110, 255})};
  const float radius = 0.4F * static_cast<float>(size.height);
  const float angle = 0.03F * static_cast<float>(time);
  const float sine = std::sin(angle), cosine = std::cos(angle);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) {
      const int right = x - size.width / 2 - 2 * time, down = y - size.height / 2;
      if (std::hypot(right, down) >= radius) continue;
      const float u = right * cosine + down * sine, v = down * cosine - right * sine;
      const float light = 120 + 50 * std::sin(u * v / 200);
      const auto channel = [&](float tint) { return static_cast<std::uint8_t>(light + tint); };
      still.at(x, y) = {channel(40 * u / radius), channel(0), channel(40 * v / radius), 255};
    }
  return still;
}

inline double psnr(const Still& a, const Still& b) {
  if (a.size != b.size) return 0;
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const Rgba8 p = a.pixels[i], q = b.pixels[i];
    for (const int difference : {p.r - q.r, p.g - q.g, p.b - q.b}) sum += difference * difference;
  }
  return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(a.size.pixels()) / sum);
}

}  // namespace weft::test
