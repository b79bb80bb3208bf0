#include "render/streaming/culling.h"

namespace weft {

Rect culled_footprint(const View& view, const Bounds& box, const Affine& to_world, double margin) {
  const Rect pixels = view.footprint(box, to_world, margin);
  if (pixels.empty()) return {};
  const Affine to_view = view.from_world() * to_world;
  const int spare = static_cast<int>(margin) + 2;
  unsigned beyond_for_all = 0b1111;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 point = to_view.point(box.corner(corner));
    // The view's sides are planes, which go on behind the eye.
    const Vec3 low = view.point_at(pixels.left - spare, pixels.bottom + spare, point.z);
    const Vec3 high = view.point_at(pixels.right + spare, pixels.top - spare, point.z);
    beyond_for_all &= (point.x < low.x ? 1U : 0U) | (point.x > high.x ? 2U : 0U) |
                      (point.y < low.y ? 4U : 0U) | (point.y > high.y ? 8U : 0U);
  }
  return beyond_for_all == 0 ? pixels : Rect{};
}

}  // namespace weft
