#pragma once

#include <array>
#include <optional>

#include "weft/data_spec.h"
#include "weft/rect.h"

namespace weft {

/// How the points of a scene fall on a picture.
///
/// A point lies x to the right of `eye`, y above it and z ahead. In a picture of w by h pixels it
/// shows at (w / 2 + s x, h / 2 - `stretch` s y) + `shift`, where s is `focal` / z, or `focal` if
/// orthographic. Pixel (i, j) has its centre at (i + 0.5, j + 0.5).
///
/// Its *nearness* is `near_z` / z, or (`far_z` - z) / (`far_z` - `near_z`) if orthographic. That is
/// linear across the picture of a flat surface, above 0 and at most 1.
struct Projection {
  Triple eye{0, 0, 0};
  Triple right{1, 0, 0}, up{0, 1, 0}, forward{0, 0, -1};  ///< Orthonormal.
  bool orthographic = false;
  double focal = 1;
  double near_z = 1e-4, far_z = 100;
  std::array<double, 2> shift{0, 0};  ///< Pixels. Not 0 in an off-axis view.
  double stretch = 1;                 ///< A pixel's width over its height.

  bool operator==(const Projection&) const = default;
};

/// A rectangle that an eye looks through, both of which move with a camera. weft/display.h makes
/// them for screens, eyes and strips.
///
/// Its space has the origin at the camera's target, x to the right, y up, and the camera at
/// (0, 0, 1). So the camera's own picture, without zoom, is 2 tan(fov / 2) high at z = 0; for an
/// orthographic camera, that sets the scale. The lights stay with the camera.
struct Pane {
  Triple eye{0, 0, 1};      ///< If orthographic, the scene is only turned as this eye would see it.
  Triple top_left{};        ///< The outer corner of the first pixel.
  Triple across{}, down{};  ///< From there along the picture's edges, at a right angle.
  /// The picture that the camera is framed for, and that annotations are laid out on.
  Extent whole;
  /// Where on that the first pixel lies. Unset if nowhere: then there are no annotations.
  std::optional<std::array<int, 2>> place;

  bool operator==(const Pane&) const = default;
};

}  // namespace weft
