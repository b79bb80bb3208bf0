#pragma once

#include "core/vec.h"

namespace weft {

enum class Derivative { gradient, vorticity, q_criterion };

[[nodiscard]] WEFT_INLINE int components_of(Derivative kind, int of_components) {
  return kind == Derivative::gradient ? 3 * of_components : kind == Derivative::vorticity ? 3 : 1;
}

/// `g` has the gradient of each of a field's components.
WEFT_INLINE void store_derivative(Derivative kind, const Vector3<Vec3>& g, int components,
                                  float* to) {
  if (kind == Derivative::q_criterion) {
    const double diagonal = g.x.x * g.x.x + g.y.y * g.y.y + g.z.z * g.z.z;
    *to = static_cast<float>(-0.5 * diagonal - (g.x.y * g.y.x + g.x.z * g.z.x + g.y.z * g.z.y));
    return;
  }
  const Vec3 curl{g.z.y - g.y.z, g.x.z - g.z.x, g.y.x - g.x.y};
  for (int row = 0; row < (kind == Derivative::gradient ? components : 1); ++row)
    for (int axis = 0; axis < 3; ++axis)
      *to++ = static_cast<float>(kind == Derivative::gradient ? g[row][axis] : curl[axis]);
}

}  // namespace weft
