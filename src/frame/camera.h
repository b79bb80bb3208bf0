#pragma once

#include <span>

#include "io/source.h"
#include "render/view.h"
#include "weft/projection.h"
#include "weft/scene.h"

namespace weft {

/// What a camera that the user left open is aimed at.
struct Subject {
  Bounds bounds;
  Stance stance;
  std::optional<Vec3> facing;  ///< The normal of the plane that all of it lies in, if there is one.
};

/// Whether the user left it open how much the camera sees.
[[nodiscard]] inline bool needs_framing(const Camera& camera) {
  return !camera.position && !camera.height;
}

/// Sets position, look_at, up and height, keeping `margin` pixels free at either side. If the
/// subject shows only within an `outline`, that is what fills the picture. An `azimuth`
/// leaves room for all angles, but is not applied.
[[nodiscard]] Camera framed(Camera camera, const Subject& subject, std::span<const Vec3> outline,
                            Extent size, int margin);

/// A framed camera turned about its `up` through its target.
[[nodiscard]] Camera orbited(Camera camera, double degrees);

/// For a framed camera and a scene within `bounds`.
[[nodiscard]] View view_of(const Camera& camera, const Bounds& bounds, Extent size);
/// The same through a pane of that camera.
[[nodiscard]] View view_of(const Camera& camera, const Pane& pane, const Bounds& bounds,
                           Extent size);

/// Where in a pixel sample `index` of `count` lies. No two share a row or a column of the pixel.
[[nodiscard]] Vec2f sample_offset(int index, int count);

}  // namespace weft
