#pragma once

#include <array>
#include <optional>

#include "core/geometry.h"
#include "image/pixels.h"
#include "render/lamps.h"
#include "render/soundings.h"

namespace weft {

/// Larger pictures are drawn in parts.
inline constexpr int largest_frame_side = 16384;

/// A camera with nothing left to choose, the same on all ranks.
///
/// View space has the eye at its origin, x to the right, y up and z forward, and `unit` world
/// units to one, so that the scene has about size 1 there whatever its scale and offset.
///
/// A depth is minus the nearness of a point, which is linear across the screen and falls from 1 at
/// `near_z` towards 0: near_z / z in perspective, (far_z - z) / (far_z - near_z) otherwise.
struct View {
  Extent size;
  Vec3 eye, right, up, forward;  ///< In the world; the last three are orthonormal.
  double unit = 1;
  bool orthographic = false;
  /// Pixels to a view unit along x; in perspective, at z = 1.
  double focal = 1;
  /// Nothing nearer is drawn. Positive in perspective.
  double near_z = 1e-4;
  /// Well beyond everything.
  double far_z = 100;
  /// Pixel (i, j) shows what lies at (i + 0.5, j + 0.5) + jitter on the screen, y running down.
  Vec2f jitter{0, 0};
  /// The pixels that are wanted, if not all. They come out exactly as in the whole picture.
  std::optional<Rect> window;
  /// A factor on the width of lines and points.
  float pixel_scale = 1;
  SoundingScale soundings;
  /// From the middle of the picture to where the z axis meets it, in pixels, y running down.
  std::array<double, 2> shift{0, 0};
  /// A pixel's width over its height.
  double stretch = 1;
  Lamps lamps;

  /// Where the z axis meets the picture, from its top left corner.
  [[nodiscard]] std::array<double, 2> centre() const {
    return {0.5 * size.width + shift[0], 0.5 * size.height + shift[1]};
  }
  [[nodiscard]] Rect wanted() const { return window.value_or(Rect::of(size)); }
  /// The pixels that are drawn for those: whole packets of rays, and the soundings around them.
  [[nodiscard]] Rect area() const;
  /// The scale for soundings of what lies within `bounds`.
  [[nodiscard]] SoundingScale soundings_of(const Bounds& bounds) const;

  [[nodiscard]] Affine to_world() const { return {{right * unit, up * unit, forward * unit}, eye}; }
  [[nodiscard]] Affine from_world() const { return to_world().inverse(); }

  /// The point of view space at `z` behind the centre of pixel (x, y).
  [[nodiscard]] Vec3 point_at(int x, int y, double z) const;

  /// Where a point of view space, with z at least `near_z`, lies on the screen; z is its nearness.
  [[nodiscard]] Vec3 project(const Vec3& point) const;

  /// The pixels of area() that `box`, placed by `to_world`, may cover, with `margin` pixels to
  /// spare.
  [[nodiscard]] Rect footprint(const Bounds& box, const Affine& to_world, double margin = 1) const;
};

}  // namespace weft
