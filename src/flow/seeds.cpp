#include "flow/seeds.h"

#include <algorithm>
#include <numbers>

namespace weft::flow {
namespace {

std::vector<Vec3> on_line(const Vec3& from, const Vec3& to, int count) {
  std::vector<Vec3> points(count);
  for (int i = 0; i < count; ++i)
    points[i] = from + (to - from) * (count > 1 ? i / (count - 1.0) : 0.5);
  return points;
}

/// A Fibonacci lattice. Rows would send their seeds down the same line in a flow along them.
std::vector<Vec3> on_plane(const Vec3& center, Vec3 u, Vec3 v, int count) {
  if (length(u) < length(v)) std::swap(u, v);
  std::vector<Vec3> points(count);
  for (int i = 0; i < count; ++i)
    points[i] = center + u * ((2.0 * i + 1) / count - 1) +
                v * (2 * std::fmod(0.5 + i * std::numbers::phi, 1) - 1);
  return points;
}

std::vector<Vec3> in_sphere(const Vec3& center, double radius, int count) {
  std::vector<Vec3> points(count);
  for (int i = 0; i < count; ++i) {
    const Vec3 random = scattered(i);
    const double z = 2 * random.x - 1, ring = std::sqrt(1 - z * z);
    const double angle = 2 * std::numbers::pi * random.y;
    points[i] = center + Vec3{ring * std::cos(angle), ring * std::sin(angle), z} *
                             (radius * std::cbrt(static_cast<double>(i) / count));
  }
  return points;
}

}  // namespace

Vec3 scattered(std::size_t index) {
  // The root of x^4 = x + 1 does in three dimensions what the golden ratio does in one.
  constexpr double root = 1.2207440846057596;
  const auto along = [&](double step) {
    const double sum = 0.5 + static_cast<double>(index) * step;
    return sum - std::floor(sum);
  };
  return {along(1 / root), along(1 / (root * root)), along(1 / (root * root * root))};
}

std::vector<Vec3> points_of(const Seeds& seeds) {
  switch (seeds.shape) {
    case Seeds::Shape::line:
      return on_line(to_vec(seeds.from), to_vec(seeds.to), seeds.count.value());
    case Seeds::Shape::plane:
      return on_plane(to_vec(seeds.center), to_vec(seeds.u), to_vec(seeds.v), seeds.count.value());
    case Seeds::Shape::sphere:
      return in_sphere(to_vec(seeds.center), seeds.radius, seeds.count.value());
    default: break;
  }
  std::vector<Vec3> points(seeds.points.size());
  std::ranges::transform(seeds.points, points.begin(), to_vec);
  return points;
}

}  // namespace weft::flow
