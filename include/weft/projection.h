#pragma once

#include "weft/data_spec.h"

namespace weft {

/// How the points of a scene fall on a picture.
///
/// A point lies x to the right of `eye`, y above it and z ahead. In a picture of w by h pixels it
/// shows at (w / 2 + s x, h / 2 - s y), where s is `focal` / z, or `focal` if orthographic. Pixel
/// (i, j) has its centre at (i + 0.5, j + 0.5).
///
/// Its *nearness* is `near_z` / z, or (`far_z` - z) / (`far_z` - `near_z`) if orthographic. That is
/// linear across the picture of a flat surface, above 0 and at most 1.
struct Projection {
  Triple eye{0, 0, 0};
  Triple right{1, 0, 0}, up{0, 1, 0}, forward{0, 0, -1};  ///< Orthonormal.
  bool orthographic = false;
  double focal = 1;
  double near_z = 1e-4, far_z = 100;

  bool operator==(const Projection&) const = default;
};

}  // namespace weft
