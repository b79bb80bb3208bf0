#pragma once

#include "extract/cells/shared.kernel.h"
#include "extract/cells/surface_jobs.h"

namespace weft::WEFT_TARGET {

/// For lanes and single values alike, so that both give the same bits.
template <class T>
WEFT_KERNEL T height_over(const Level& plane, const Vector3<T>& point) {
  return point.x * plane.normal.x + point.y * plane.normal.y + point.z * plane.normal.z -
         plane.offset;
}

/// How far along its edge a crossing lies. The edge runs upwards, whatever the points' numbers.
WEFT_KERNEL float part_at(const Level& level, const Vec3f* positions, const Crossing& at) {
  if (at.under == at.over) return 0;
  if (level.values) {
    const double under = level.values[at.under];
    return static_cast<float>((level.offset - under) / (level.values[at.over] - under));
  }
  const float under = height_over(level, positions[at.under]);
  return under / (under - height_over(level, positions[at.over]));
}

}  // namespace weft::WEFT_TARGET
