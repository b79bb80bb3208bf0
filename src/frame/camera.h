#pragma once

#include "render/view.h"
#include "weft/scene.h"

namespace weft {

/// What a camera that the user left open is aimed at.
struct Subject {
  Bounds bounds;
  Vec3 up{0, 0, 1};
  std::optional<Vec3> facing;  ///< The normal of the plane that all of it lies in, if there is one.
};

/// Sets position, look_at, up and height, keeping `margin` pixels free at either side.
[[nodiscard]] Camera framed(Camera camera, const Subject& subject, Extent size, int margin);

/// A framed camera turned about its `up` through its target.
[[nodiscard]] Camera orbited(Camera camera, double degrees);

/// For a framed camera and a scene within `bounds`.
[[nodiscard]] View view_of(const Camera& camera, const Bounds& bounds, Extent size);

/// Where in a pixel sample `index` of `count` lies. No two share a row or a column of the pixel.
[[nodiscard]] Vec2f sample_offset(int index, int count);

}  // namespace weft
