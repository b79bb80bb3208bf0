#include "stream/tiles/vantage.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <mutex>
#include <numbers>

#include "core/geometry.h"
#include "core/parallel.h"
#include "stream/tiles/levels.h"

namespace weft::stream::tiles {
namespace {

constexpr double turn = 5 * std::numbers::pi / 180;
constexpr double pixels_of_error = 0.495;  // The rest of a half is for rounding.

/// Of those above 0; else 1.
float least_nearness(std::span<const float> nearness) {
  // Positive floats are ordered as their bits are, and taking one off moves 0 to the far end.
  const auto rank = [](float value) { return std::bit_cast<std::uint32_t>(value) - 1; };
  std::uint32_t least = rank(1);
  std::mutex mutex;
  parallel_for(std::ssize(nearness), 1 << 16, [&](std::int64_t begin, std::int64_t end) {
    std::uint32_t mine = rank(1);
    for (std::int64_t i = begin; i < end; ++i) mine = std::min(mine, rank(nearness[i]));
    const std::scoped_lock lock(mutex);
    least = std::min(least, mine);
  });
  return std::bit_cast<float>(least + 1);
}

/// A point of the scene as `offset` / `weight` from an eye. Both are linear in pixel and level.
struct Point {
  Vec3 offset;
  double weight;
};

/// Where the z axis meets the picture, counted from the centre of the first pixel.
std::array<double, 2> axis_of(const Vantage& vantage) {
  const auto [x, y] = vantage.projection.shift;
  return {(vantage.size.width - 1) / 2.0 + x, (vantage.size.height - 1) / 2.0 + y};
}

Point unproject(const Vantage& vantage, const std::array<double, 4>& pixel) {
  const Projection& p = vantage.projection;
  const auto [x, y, level, one] = pixel;
  const double nearness = level * vantage.unit;
  const Vec3 across = to_vec(p.right) * ((x - one * axis_of(vantage)[0]) / p.focal) -
                      to_vec(p.up) * ((y - one * axis_of(vantage)[1]) / (p.focal * p.stretch));
  if (!p.orthographic) return {across + to_vec(p.forward) * one, nearness / p.near_z};
  return {across + to_vec(p.forward) * (one * p.far_z - nearness * (p.far_z - p.near_z)), one};
}

std::array<double, 4> project(const Vantage& vantage, const Point& point) {
  const Projection& p = vantage.projection;
  const double z = dot(point.offset, to_vec(p.forward));
  const double one = p.orthographic ? point.weight : z;
  const double nearness =
      p.orthographic ? (one * p.far_z - z) / (p.far_z - p.near_z) : p.near_z * point.weight;
  return {one * axis_of(vantage)[0] + p.focal * dot(point.offset, to_vec(p.right)),
          one * axis_of(vantage)[1] - p.focal * p.stretch * dot(point.offset, to_vec(p.up)),
          nearness / vantage.unit, one};
}

}  // namespace

Vantage vantage_of(const FrameView& frame, double pivot) {
  const Projection& p = frame.projection;
  const double sin = std::sin(turn), cos = std::cos(turn);
  double pixels_a_nearness = p.focal * sin * (p.far_z - p.near_z);
  double top_nearness = 1;
  if (!p.orthographic) {
    const double at_pivot = pivot > 0 ? p.near_z / pivot : least_nearness(frame.nearness);
    // The turn moves the eye aside and ahead, and magnifies most what lies in a corner.
    const double corner = std::hypot(frame.size.width, frame.size.height) / 2 / p.focal;
    pixels_a_nearness =
        p.focal * (sin + corner * (1 - cos)) / std::max(cos - corner * sin, 0.1) / at_pivot;
    top_nearness = 4 * at_pivot;
  }
  const double unit = pixels_of_error / pixels_a_nearness / (level_tolerance + 0.5);
  return {frame.size, p, static_cast<float>(std::max(unit, top_nearness / top_level))};
}

Warp warp_between(const Vantage& frame, const Vantage& reference) {
  const Vec3 move = to_vec(frame.projection.eye) - to_vec(reference.projection.eye);
  Warp warp{};
  for (int column = 0; column < 4; ++column) {
    std::array<double, 4> pixel{};
    pixel[column] = 1;
    Point point = unproject(frame, pixel);
    point.offset = point.offset + move * point.weight;
    std::array<double, 4> there = project(reference, point);
    // The half makes cutting off round to the nearest subpixel.
    for (const int axis : {0, 1}) there[axis] = there[axis] * subpixels + there[3] / 2;
    for (int row = 0; row < 4; ++row) warp.rows[row][column] = static_cast<float>(there[row]);
  }
  return warp;
}

}  // namespace weft::stream::tiles
