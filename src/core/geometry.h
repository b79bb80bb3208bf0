#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "core/vec.h"

namespace weft {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline double length(const Vec3& v) { return std::hypot(v.x, v.y, v.z); }
inline Vec3 normalized(const Vec3& v) { return v / length(v); }
inline Vec3 to_vec(const std::array<double, 3>& a) { return {a[0], a[1], a[2]}; }
inline std::array<double, 3> to_array(const Vec3& v) { return {v.x, v.y, v.z}; }

/// Maps p to origin + p.x * axes[0] + p.y * axes[1] + p.z * axes[2].
struct Affine {
  Vector3<Vec3> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Vec3 origin{0, 0, 0};

  static Affine scaling(const Vec3& scale, const Vec3& origin = {0, 0, 0});
  /// From the top three rows of a 4x4 matrix, row by row.
  static Affine from_rows(const std::array<double, 12>& rows);

  [[nodiscard]] Vec3 vector(const Vec3& v) const {
    return axes.x * v.x + axes.y * v.y + axes.z * v.z;
  }
  [[nodiscard]] Vec3 point(const Vec3& p) const { return origin + vector(p); }
  [[nodiscard]] double determinant() const { return dot(axes.x, cross(axes.y, axes.z)); }
  [[nodiscard]] Affine inverse() const;
  /// The map for normals and gradients: the inverse transpose, without an origin.
  [[nodiscard]] Affine for_normals() const;

  bool operator==(const Affine&) const = default;
};

/// First `inner`, then `outer`.
Affine operator*(const Affine& outer, const Affine& inner);

/// An axis-aligned box; empty until something is included.
struct Bounds {
  Vec3 low{infinity, infinity, infinity};
  Vec3 high{-infinity, -infinity, -infinity};

  [[nodiscard]] bool empty() const { return !(low.x <= high.x); }
  [[nodiscard]] Vec3 center() const { return (low + high) * 0.5; }
  [[nodiscard]] Vec3 extent() const { return high - low; }
  /// Bits 0, 1 and 2 of `index` choose the high side along x, y and z.
  [[nodiscard]] Vec3 corner(int index) const;
  [[nodiscard]] Bounds transformed(const Affine& map) const;
  void include(const Vec3& point);
  void include(const Bounds& other);
};

}  // namespace weft
