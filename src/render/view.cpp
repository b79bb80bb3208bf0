#include "render/view.h"

#include <algorithm>

namespace weft {

Rect View::area() const {
  const Rect pixels = wanted();
  const int spare = soundings.wanted() ? 4 : 3;
  return Rect::of(size).within({pixels.left & -16, pixels.top & -8, (pixels.right + spare) & -4,
                                (pixels.bottom + spare) & -4});
}

SoundingScale View::soundings_of(const Bounds& bounds) const {
  const Bounds seen =
      bounds.empty() ? Bounds{{0, 0, 0}, {0, 0, 1}} : bounds.transformed(from_world());
  // Arrows, tubes and biased lines reach a little beyond their data.
  constexpr double spare = 0.1;
  const double front = std::max(seen.low.z - spare, near_z);
  return {static_cast<float>(front),
          static_cast<float>(1 / (std::max(seen.high.z, front) + spare - front)), orthographic,
          static_cast<float>(near_z), static_cast<float>(far_z)};
}

Vec3 View::point_at(int x, int y, double z) const {
  const double scale = (orthographic ? 1 : z) / focal;
  return {(x + 0.5 - centre()[0]) * scale, (centre()[1] - y - 0.5) * scale / stretch, z};
}

Vec3 View::project(const Vec3& point) const {
  const double scale = orthographic ? focal : focal / point.z;
  return {centre()[0] + scale * point.x, centre()[1] - scale * stretch * point.y,
          orthographic ? (far_z - point.z) / (far_z - near_z) : near_z / point.z};
}

Rect View::footprint(const Bounds& box, const Affine& to_world, double margin) const {
  if (box.empty()) return {};
  const Affine to_view = from_world() * to_world;
  Bounds screen;
  int too_near = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 point = to_view.point(box.corner(corner));
    if (point.z < near_z)
      ++too_near;
    else
      screen.include(project(point));
  }
  if (too_near == 8) return {};
  if (too_near > 0) return area();
  const auto pixel = [](double at, int limit) {
    return static_cast<int>(std::clamp<double>(at, 0, limit));
  };
  const Rect rect{pixel(screen.low.x - margin, size.width),
                  pixel(screen.low.y - margin, size.height),
                  pixel(screen.high.x + margin + 1, size.width),
                  pixel(screen.high.y + margin + 1, size.height)};
  return rect.within(area());
}

}  // namespace weft
