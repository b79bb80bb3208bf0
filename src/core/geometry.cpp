#include "core/geometry.h"

#include <algorithm>

namespace weft {

Affine Affine::scaling(const Vec3& scale, const Vec3& origin) {
  return {{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}, origin};
}

Affine Affine::from_rows(const std::array<double, 12>& rows) {
  const auto column = [&](int c) { return Vec3{rows[c], rows[4 + c], rows[8 + c]}; };
  return {{column(0), column(1), column(2)}, column(3)};
}

Affine Affine::for_normals() const {
  const double scale = 1 / determinant();
  return {{cross(axes.y, axes.z) * scale, cross(axes.z, axes.x) * scale,
           cross(axes.x, axes.y) * scale}};
}

Affine Affine::inverse() const {
  const Affine rows = for_normals();
  Affine result;
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) result.axes[i][j] = rows.axes[j][i];
  result.origin = -result.vector(origin);
  return result;
}

Affine operator*(const Affine& outer, const Affine& inner) {
  return {{outer.vector(inner.axes.x), outer.vector(inner.axes.y), outer.vector(inner.axes.z)},
          outer.point(inner.origin)};
}

Vec3 Bounds::corner(int index) const {
  return {index & 1 ? high.x : low.x, index & 2 ? high.y : low.y, index & 4 ? high.z : low.z};
}

Bounds Bounds::transformed(const Affine& map) const {
  Bounds result;
  if (empty()) return result;
  for (int index = 0; index < 8; ++index) result.include(map.point(corner(index)));
  return result;
}

void Bounds::include(const Vec3& point) { include(Bounds{point, point}); }

void Bounds::include(const Bounds& other) {
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], other.low[axis]);
    high[axis] = std::max(high[axis], other.high[axis]);
  }
}

}  // namespace weft
