#include "render/lattice/ray_image.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace weft {
namespace {

using QuadPlane = std::array<std::int32_t, rays_a_quad>;

/// Lengths and colours add up, and the rest is that of the nearer site. No two are equally near.
void merge_quads(void* context, const void* front, const void* back, void* result,
                 std::size_t count) {
  const RayLayout layout = *static_cast<const RayLayout*>(context);
  const std::size_t planes = layout.color(layout.colors), summed = layout.color(0);
  const auto *ones = static_cast<const QuadPlane*>(front),
             *others = static_cast<const QuadPlane*>(back);
  auto* out = static_cast<QuadPlane*>(result);
  for (; count > 0; --count, ones += planes, others += planes, out += planes) {
    QuadPlane other_is_nearer;
    for (int ray = 0; ray < rays_a_quad; ++ray)
      other_is_nearer[ray] = -(int{others[RayLayout::length][ray] > 0} &
                               (int{ones[RayLayout::length][ray] == 0} |
                                int{others[RayLayout::entry][ray] < ones[RayLayout::entry][ray]}));
    for (std::size_t plane = 0; plane < planes; ++plane) {
      QuadPlane one = ones[plane];
      const QuadPlane other = others[plane];
      if (plane == RayLayout::length || plane >= summed)
        for (int ray = 0; ray < rays_a_quad; ++ray) one[ray] += other[ray];
      else
        for (int ray = 0; ray < rays_a_quad; ++ray)
          one[ray] ^= (one[ray] ^ other[ray]) & other_is_nearer[ray];
      out[plane] = one;
    }
  }
}

}  // namespace

std::pair<Frame, PartialImage> RayImage::for_merging(bool is_root) {
  static constexpr std::array<std::byte, 1024> nothing{};
  words.move_to(Device::scalar);
  Frame frame{.size = {area.width() / quad_side, area.height() / quad_side},
              .merge = Operator::custom,
              .custom = {std::span(nothing).first(layout.words_a_quad() * sizeof(std::int32_t)),
                         merge_quads, &layout}};
  if (is_root) frame.into = {{words.data()}, {}, Rect::of(frame.size)};
  const Rect mine{(drawn.left - area.left) / quad_side, (drawn.top - area.top) / quad_side,
                  (drawn.right - area.left) / quad_side, (drawn.bottom - area.top) / quad_side};
  return {frame, {.color = {words.data()}, .drawn = drawn.empty() ? Rect{} : mine}};
}

void RayImage::set_merged(const Rect& drawn_quads) {
  const auto [left, top, right, bottom] = drawn_quads;
  drawn = area.within({area.left + left * quad_side, area.top + top * quad_side,
                       area.left + right * quad_side, area.top + bottom * quad_side});
}

LatticeRay RayImage::ray_at(int x, int y) const {
  LatticeRay ray{NAN, 0, NAN, NAN, {NAN, NAN, NAN}, {NAN, NAN, NAN}};
  if (drawn.within({x, y, x + 1, y + 1}).empty()) return ray;
  const std::int32_t* first = quads(words.data()).at(x, y);
  const auto plane = [&](std::ptrdiff_t number) { return first[number * rays_a_quad]; };
  if (plane(RayLayout::length) == 0) return ray;
  const double tick = ticks.unit * view.unit;
  ray.distance = static_cast<float>(ticks.front * view.unit + plane(RayLayout::entry) * tick);
  ray.length = static_cast<float>(plane(RayLayout::length) * tick);
  for (int number = 0; number < layout.values; ++number)
    if (const auto value = std::bit_cast<float>(plane(RayLayout::value(number)));
        std::isfinite(value))
      (number == 0 ? ray.pressure : ray.stress) = value;
  for (int number = 0; number < layout.colors; ++number)
    for (int channel = 0; channel < 3 && plane(layout.color(number) + 3) > 0; ++channel)
      (number == 0 ? ray.velocity_color : ray.stress_color)[channel] =
          static_cast<float>(std::clamp(
              plane(layout.color(number) + channel) / (255.0 * plane(layout.color(number) + 3)),
              0.0, 1.0));
  return ray;
}

}  // namespace weft
