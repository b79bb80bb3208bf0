#include "paint.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "random.h"

namespace weft::test {
namespace {

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();
constexpr float endless = std::numeric_limits<float>::infinity();
constexpr int longest_ray = 12;

Random random_at(const Shot& shot, int rank, int x, int y) {
  const int seed = shot.repainted.within({x, y, x + 1, y + 1}).empty() ? shot.paint : shot.repaint;
  return shot.smooth ? Random(seed, rank, x / 45, y / 7) : Random(seed, rank, x, y);
}

bool covers(const Shot& shot, int rank, int x, int y) {
  const Rect& bounds = shot.parts[rank].bounds;
  if (bounds.within({x, y, x + 1, y + 1}).empty()) return false;
  if (shot.cover == Cover::speckles) return Random(shot.paint, x, y, rank).below(5) < 3;
  const double across = (2. * (x - bounds.left) + 1) / bounds.width() - 1;
  const double down = (2. * (y - bounds.top) + 1) / bounds.height() - 1;
  return shot.cover == Cover::full || across * across + down * down < 1;
}

void store_channels(PixelFormat format, const std::array<float, 4>& values, std::byte* pixel) {
  if (holds_floats(format)) {
    std::memcpy(pixel, values.data(), pixel_bytes(format));
    return;
  }
  for (int c = 0; c < 4; ++c) {
    const auto whole = static_cast<std::uint16_t>(values[c] * full_scale(format));
    if (format == PixelFormat::rgba8)
      pixel[c] = static_cast<std::byte>(whole);
    else
      std::memcpy(pixel + 2 * c, &whole, 2);
  }
}

void store_noise(Random& random, std::byte* pixel, int bytes) {
  for (int at = 0; at < bytes; at += 8) {
    const std::uint64_t bits = random.bits();
    std::memcpy(pixel + at, &bits, std::min(8, bytes - at));
  }
}

/// Clamping is not associative, so no stack of `layers` such colours passes 1: blue, which alone
/// may glow without alpha, gets half of its range from glowing and half from the rest.
std::array<float, 4> translucent(Random& random, int layers) {
  if (random.one_in(8)) return {0, -0.f, .5f / layers, 0};
  const float any = .01f + .99f * random.unit();
  const float alpha = random.one_in(3 * layers) ? 1 : std::max(.01f, any * 2 / std::max(2, layers));
  return {alpha * random.unit(), alpha, alpha * random.unit() / 2, alpha};
}

float drawn_depth(Random& random, float slope) {
  if (random.one_in(20)) return random.pick({0.f, -0.f, -endless, -2.f, 1e-40f, 0x1.fffffep-1f});
  return random.one_in(3) ? random.between(1, 3) / 4.f : .9f * random.unit() + slope;
}

std::array<float, 4> field_values(Random& random, PixelFormat format, bool drawn) {
  std::array<float, 4> values{};
  for (float& value : values)
    if (!holds_floats(format))
      value = !drawn ? 0 : random.one_in(16) ? random.below(2) : random.unit();
    else if (!drawn)
      value = random.pick({no_number, -no_number, -endless});
    else
      value = random.one_in(16) ? random.pick({0.f, -0.f, endless, -endless, no_number})
                                : 100 * random.unit() - 70;
  return values;
}

}  // namespace

float paint_pixel(const Shot& shot, int rank, int x, int y, std::byte* color) {
  Random random = random_at(shot, rank, x, y);
  const bool drawn = covers(shot, rank, x, y);
  const int bytes = shot.color_bytes();
  if (shot.merge == Operator::nearest) {
    store_noise(random, color, bytes);
    return drawn ? drawn_depth(random, 1e-5f * (x + y))
                 : random.pick({1.f, 1.f, 1.5f, endless, no_number, -no_number});
  }
  if (shot.merge == Operator::maximum)
    store_channels(shot.format, field_values(random, shot.format, drawn), color);
  else if (!drawn)
    std::fill_n(color, bytes, shot.merge == Operator::custom ? custom_empty : std::byte{0});
  else if (shot.merge == Operator::over)
    store_channels(shot.format, translucent(random, shot.ranks()), color);
  else
    store_noise(random, color, bytes);
  return 1;
}

std::vector<OwnedFragment> paint_ray(const Shot& shot, int x, int y) {
  Random random = random_at(shot, 0, x, y);
  std::vector<OwnedFragment> ray(random.below(longest_ray + 1));
  float depth = random.unit() - .25f;
  int sample = random.below(3);
  for (std::size_t i = 0; i < ray.size(); ++i) {
    OwnedFragment& fragment = ray[i];
    fragment.rank = i > 0 && random.one_in(4) ? ray[i - 1].rank : random.below(shot.ranks());
    store_channels(PixelFormat::rgba16, translucent(random, longest_ray),
                   reinterpret_cast<std::byte*>(&fragment.color));
    const bool surface = random.one_in(3);
    if (!surface) {
      fragment.first = sample;
      fragment.next = sample += random.between(1, 9);
      sample += random.one_in(5);  // a stretch of empty space
    }
    if (i > 0) {
      OwnedFragment& before = ray[i - 1];
      if (surface) before.next = -1;
      // Depths tie only where the rule for ties keeps the two in this order.
      const bool may_tie =
          std::pair(before.first, before.rank) < std::pair(fragment.first, fragment.rank);
      if (!may_tie || random.one_in(2)) depth += .01f + random.unit() / 4;
    }
    fragment.depth = depth;
  }
  if (random.one_in(10)) ray.push_back({{no_number, {9, 9, 9, 60000}}, random.below(shot.ranks())});
  std::erase_if(ray, [&](const OwnedFragment& one) { return !covers(shot, one.rank, x, y); });
  if (!shot.sorted) random.shuffle(ray);
  return ray;
}

void merge_custom(const std::byte* front, const std::byte* back, std::byte* result,
                  std::size_t bytes) {
  const auto entry = [](std::byte stored) { return std::to_integer<int>(stored ^ custom_empty); };
  for (std::size_t at = 0; at < bytes; at += 3) {
    const std::byte *f = front + at, *b = back + at;
    const int product[] = {entry(f[0]) + entry(b[0]), entry(f[1]) + entry(b[1]),
                           entry(f[2]) + entry(b[2]) + entry(f[0]) * entry(b[1])};
    for (int i = 0; i < 3; ++i) result[at + i] = static_cast<std::byte>(product[i]) ^ custom_empty;
  }
}

}  // namespace weft::test
