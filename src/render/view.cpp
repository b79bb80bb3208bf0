#include "render/view.h"

#include <algorithm>

namespace weft {

Affine View::from_world() const {
  return Affine{{right * unit, up * unit, forward * unit}, eye}.inverse();
}

Vec3 View::project(const Vec3& point) const {
  const double scale = orthographic ? focal : focal / point.z;
  return {0.5 * size.width + scale * point.x, 0.5 * size.height - scale * point.y,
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
  if (too_near > 0) return Rect::of(size);
  const auto pixel = [](double at, int limit) {
    return static_cast<int>(std::clamp<double>(at, 0, limit));
  };
  const Rect rect{pixel(screen.low.x - margin, size.width),
                  pixel(screen.low.y - margin, size.height),
                  pixel(screen.high.x + margin + 1, size.width),
                  pixel(screen.high.y + margin + 1, size.height)};
  return rect.empty() ? Rect{} : rect;
}

}  // namespace weft
