#pragma once

// Random partial images as plain vectors, and ways to hand them to a Compositor.

#include <algorithm>
#include <random>
#include <vector>

#include "composite/compositor.h"

namespace weft::test {

template <class Pixel>
struct Part {
  Extent size;
  Rect drawn;
  std::vector<Pixel> pixels;  ///< Outside `drawn` too: those must never show.

  [[nodiscard]] bool covers(std::int64_t index) const {
    const auto x = index % size.width;
    const auto y = index / size.width;
    return x >= drawn.left && x < drawn.right && y >= drawn.top && y < drawn.bottom;
  }
  /// The pixels, with `empty` outside `drawn`.
  [[nodiscard]] std::vector<Pixel> filled(const Pixel& empty) const {
    std::vector<Pixel> all = pixels;
    for (std::int64_t i = 0; i < size.pixels(); ++i)
      if (!covers(i)) all[i] = empty;
    return all;
  }
};

struct Fragment {
  float depth = empty_depth;
  Rgba8 color{};
  bool operator==(const Fragment&) const = default;
};

inline int below(std::mt19937& random, int limit) { return static_cast<int>(random() % limit); }

/// Few depths, so that there are many ties.
inline Fragment random_fragment(std::mt19937& random) {
  const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
  if (below(random, 4) == 0) return {};
  return {static_cast<float>(below(random, 8)) / 8, {byte(), byte(), byte(), 255}};
}

inline Rgba16 random_translucent(std::mt19937& random) {
  const int kind = below(random, 16);
  const int alpha = kind == 0 ? 65535 : kind < 4 ? 0 : below(random, 30000);
  const auto channel = [&] { return static_cast<std::uint16_t>(below(random, alpha + 1)); };
  return {channel(), channel(), channel(), static_cast<std::uint16_t>(alpha)};
}

inline float random_peak(std::mt19937& random) {
  return static_cast<float>(below(random, 2000) - 1500);
}

/// Now and then nothing, or everything.
inline Rect random_rect(std::mt19937& random, Extent size) {
  const int kind = below(random, 8);
  if (kind < 2) return kind == 0 ? Rect{} : Rect::of(size);
  const int left = below(random, size.width);
  const int top = below(random, size.height);
  return {left, top, left + 1 + below(random, size.width - left),
          top + 1 + below(random, size.height - top)};
}

template <class Pixel>
std::vector<Part<Pixel>> random_parts(std::mt19937& random, int ranks, Extent size,
                                      Pixel (*random_pixel)(std::mt19937&)) {
  std::vector<Part<Pixel>> parts(ranks);
  for (Part<Pixel>& part : parts) {
    part = {size, random_rect(random, size), std::vector<Pixel>(size.pixels())};
    for (Pixel& pixel : part.pixels) pixel = random_pixel(random);
  }
  return parts;
}

template <class Pixel>
PlainImage<Pixel> image_of(const Part<Pixel>& part, Device device = Device::scalar) {
  return {part.size, part.drawn, to_buffer(part.pixels, device)};
}

inline DepthImage image_of(const Part<Fragment>& part, Device device = Device::scalar) {
  std::vector<Rgba8> colors;
  std::vector<float> depths;
  for (const Fragment& fragment : part.pixels) {
    colors.push_back(fragment.color);
    depths.push_back(fragment.depth);
  }
  return {part.size, part.drawn, to_buffer(colors, device), to_buffer(depths, device)};
}

template <class Pixel>
Part<Pixel> part_of(const PlainImage<Pixel>& image) {
  return {image.size, image.drawn, image.pixels.to_vector()};
}

inline Part<Fragment> part_of(const DepthImage& image) {
  Part<Fragment> part{image.size, image.drawn, {}};
  const std::vector<Rgba8> colors = image.color.to_vector();
  for (const float depth : image.depth.to_vector())
    part.pixels.push_back({depth, colors[part.pixels.size()]});
  return part;
}

}  // namespace weft::test
