#pragma once

#include "core/error.h"
#include "core/geometry.h"

namespace weft {

/// The points `p` with `dot(normal, p) = offset`. For others the difference is their distance in
/// world space.
struct SlicePlane {
  Vec3 normal;
  double offset;
};

/// Takes a plane from world space into the frame that `to_world` maps from.
[[nodiscard]] inline SlicePlane slice_plane_in(const Affine& to_world, const Vec3& origin,
                                               const Vec3& normal) {
  const Vec3 unit = normalized(normal);
  const double offset = dot(origin - to_world.origin, unit);
  if (!std::isfinite(offset))
    fail_usage("a slice needs a finite origin and a normal that is not zero");
  const auto& [x, y, z] = to_world.axes;
  return {{dot(x, unit), dot(y, unit), dot(z, unit)}, offset};
}

}  // namespace weft
