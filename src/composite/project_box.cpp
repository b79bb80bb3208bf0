#include <algorithm>
#include <cmath>

#include "core/geometry.h"
#include "weft/image.h"

namespace weft {

Rect project_box(const std::array<double, 6>& box, const std::array<double, 16>& clip_from_world,
                 Extent frame) {
  if (box[0] > box[1] || box[2] > box[3] || box[4] > box[5]) return {};
  using Point = std::array<double, 4>;
  std::array<Point, 8> corners{};
  for (int corner = 0; corner < 8; ++corner)
    for (int row = 0; row < 4; ++row) {
      double& sum = corners[corner][row] = clip_from_world[12 + row];
      for (int axis = 0; axis < 3; ++axis)
        sum += clip_from_world[4 * axis + row] * box[2 * axis + (corner >> axis & 1)];
      if (!std::isfinite(sum)) return Rect::of(frame);
    }

  // What is in front of the near plane: corners, and the points where edges cross that plane.
  Bounds seen;
  bool unbounded = false;
  const auto include = [&](double x, double y, double w) {
    unbounded |= w <= 0;
    seen.include(Vec3{(1 + x / w) / 2 * frame.width, (1 - y / w) / 2 * frame.height, 0});
  };
  const auto past_near = [](const Point& point) { return point[2] + point[3]; };
  for (int corner = 0; corner < 8; ++corner) {
    const Point& a = corners[corner];
    if (past_near(a) < 0) continue;
    include(a[0], a[1], a[3]);
    for (int axis = 0; axis < 3; ++axis) {
      const Point& b = corners[corner ^ 1 << axis];
      if (past_near(b) >= 0) continue;
      const double t = past_near(a) / (past_near(a) - past_near(b));
      include(std::lerp(a[0], b[0], t), std::lerp(a[1], b[1], t), std::lerp(a[3], b[3], t));
    }
  }
  if (unbounded) return Rect::of(frame);
  if (seen.empty()) return {};
  const auto pixel = [](double at, int size) {
    return static_cast<int>(std::floor(std::clamp<double>(at, -1, size)));
  };
  return Rect::of(frame).within({pixel(seen.low.x, frame.width), pixel(seen.low.y, frame.height),
                                 pixel(seen.high.x, frame.width) + 1,
                                 pixel(seen.high.y, frame.height) + 1});
}

}  // namespace weft
