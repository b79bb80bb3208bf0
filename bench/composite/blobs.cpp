#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "workload.h"

namespace weft::bench {
namespace {

constexpr int blob_count = 32;

/// A sum of bell curves, from 0 to 1.
std::vector<float> landscape(Extent size, std::mt19937& random) {
  std::uniform_real_distribution<float> unit;
  std::vector<float> heights(size.pixels());
  for (int blob = 0; blob < blob_count; ++blob) {
    const float radius = size.height * (0.05f + 0.1f * unit(random));
    const auto bell = [&](int length) {
      const float centre = length * (0.1f + 0.8f * unit(random));
      std::vector<float> values(length);
      // The limit keeps the products from becoming denormal, which is slow.
      for (int i = 0; i < length; ++i)
        values[i] = std::exp(-std::min(std::pow((i - centre) / radius, 2.f), 30.f));
      return values;
    };
    const std::vector<float> across = bell(size.width), down = bell(size.height);
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) heights[y * size.width + x] += down[y] * across[x];
  }
  const float highest = std::ranges::max(heights);
  for (float& height : heights) height /= highest;
  return heights;
}

float level_exceeded_by(double share, std::vector<float> heights) {
  const auto level = heights.begin() + static_cast<std::ptrdiff_t>((1 - share) * heights.size());
  std::ranges::nth_element(heights, level);
  return *level;
}

}  // namespace

Workload blobs(const Communicator& ranks, Extent size, Operator merge, double share) {
  std::mt19937 random(ranks.rank() + 1);
  const std::vector<float> heights = landscape(size, random);
  const float shore = level_exceeded_by(share, heights);

  Shot shot(size, merge);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const float height = heights[i];
    if (height < shore) continue;
    const float slope = i % size.width == 0 ? 0 : (height - heights[i - 1]) * size.height;
    const float grain = static_cast<float>(random() % 16) / 512;
    const float light = 0.6f + 0.35f * slope / (1 + std::abs(slope)) + grain;
    const float alpha = merge == Operator::over ? 255 * (0.2f + 0.7f * height) : 255;
    const auto channel = [&](float value) {
      return static_cast<std::uint8_t>(alpha * light * value);
    };
    shot.color[i] = {channel(0.2f + 0.8f * height), channel((ranks.rank() % 3 + 1) / 3.f),
                     channel(1 - 0.8f * height), static_cast<std::uint8_t>(alpha)};
    if (merge == Operator::nearest) shot.depth[i] = 0.9f - 0.8f * std::sqrt(std::sqrt(height));
  }
  shot.order.resize(ranks.size());
  std::iota(shot.order.begin(), shot.order.end(), 0);
  return {size, merge, {std::move(shot)}};
}

}  // namespace weft::bench
