#pragma once

// From a mesh's positions to the screen.

#include "render/raster/elements.kernel.h"
#include "render/raster/frame_jobs.h"

namespace weft::WEFT_TARGET {

using raster::Lens;
using raster::Pass;
using raster::Projection;

/// A Rect in each lane.
struct Rects {
  Int left, top, right, bottom;

  [[nodiscard]] WEFT_KERNEL static Rects of(const Rect& rect) {
    return {splat(rect.left), splat(rect.top), splat(rect.right), splat(rect.bottom)};
  }
  [[nodiscard]] WEFT_KERNEL Rect at(int index) const {
    return {lane(left, index), lane(top, index), lane(right, index), lane(bottom, index)};
  }
  [[nodiscard]] WEFT_KERNEL Rects within(const Rect& clip) const {
    return {max(left, splat(clip.left)), max(top, splat(clip.top)), min(right, splat(clip.right)),
            min(bottom, splat(clip.bottom))};
  }
  [[nodiscard]] WEFT_KERNEL Mask filled() const { return min(right - left, bottom - top) > 0; }
};

WEFT_KERNEL Float apply(const raster::Linear& map, Float x) {
  return fma(x, splat(map.scale), splat(map.offset));
}

WEFT_KERNEL Float fused_dot(const Float3& a, const Float3& b) {
  return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
}

WEFT_KERNEL Float3 transform(const Vector3<Vec3f>& rows, const Float3& p, const Vec3f& offset) {
  const auto along = [&](const Vec3f& row, float start) {
    return fma(p.x, splat(row.x), fma(p.y, splat(row.y), fma(p.z, splat(row.z), splat(start))));
  };
  return {along(rows.x, offset.x), along(rows.y, offset.y), along(rows.z, offset.z)};
}

WEFT_KERNEL Float3 to_view(const Projection& projection, const Float3& position) {
  return transform(projection.rows, position - splat(projection.eye), projection.offset);
}

WEFT_KERNEL Float3 vertex_in_view(const Part& part, Int vertex) {
  return to_view(part.projection, position_of(part.elements, vertex));
}

/// What the perspective divides by.
WEFT_KERNEL Float divisor(const Lens& lens, Float z) { return lens.orthographic ? splat(1.f) : z; }

/// A point's x and y from the lens's origin, in `steps` to a pixel, and its nearness.
WEFT_KERNEL Float3 to_screen(const Lens& lens, const Projection& projection, const Float3& point,
                             float steps = 1) {
  const Float shrink = 1.f / divisor(lens, point.z);
  return {fma(point.x, shrink * (lens.focal * steps), splat(lens.center.x * steps)),
          fma(-point.y, shrink * (lens.focal_y * steps), splat(lens.center.y * steps)),
          apply(projection.nearness, lens.orthographic ? point.z : shrink)};
}

/// The frame's pixels with samples between two corners or within `margin` of them.
WEFT_KERNEL Rects pixels_between(const Lens& lens, const Float3& low, const Float3& high,
                                 float margin) {
  const auto column = [&](Float x) {
    return to_int(clamp(x + (lens.origin.x + 1), 0, static_cast<float>(lens.size.width)));
  };
  const auto row = [&](Float y) {
    return to_int(clamp(y + (lens.origin.y + 1), 0, static_cast<float>(lens.size.height)));
  };
  return {column(low.x - margin), row(low.y - margin), column(high.x + margin),
          row(high.y + margin)};
}

/// Covers the snapping of vertices and the rounding of screen positions.
inline constexpr float rounding_margin = 1.f / 64;

struct Footprint {
  Rects pixels;
  Float nearest, farthest;
};

/// Of the part of a box of view space that lies beyond the near plane.
WEFT_KERNEL Footprint footprint_of(const Lens& lens, const Projection& projection,
                                   const Float3& low, const Float3& high, float margin) {
  const Float near_z = max(low.z, splat(lens.near_z));
  const auto corner = [&](Float x, Float y, Float z) {
    return to_screen(lens, projection, {x, y, z});
  };
  const Float3 first = corner(low.x, high.y, near_z);
  const Float3 last = corner(low.x, high.y, high.z);
  Rects pixels =
      pixels_between(lens, lower(first, last),
                     upper(corner(high.x, low.y, near_z), corner(high.x, low.y, high.z)), margin);
  pixels.right = high.z >= lens.near_z ? pixels.right : Int{};
  return {pixels, low.z > lens.near_z ? min(first.z, splat(1.f)) : splat(1.f),
          apply(projection.back_bias, min(last.z, splat(1.f)))};
}

/// The last part for which `reached` holds; it does for the first.
template <class Reached>
WEFT_KERNEL const Part& last_part(const Pass& pass, const Reached& reached) {
  int low = 0;
  for (int high = pass.part_count; high - low > 1;) {
    const int middle = (low + high) / 2;
    (reached(pass.parts[middle]) ? low : high) = middle;
  }
  return pass.parts[low];
}
WEFT_KERNEL const Part& part_with_tag(const Pass& pass, std::uint32_t tag) {
  return last_part(pass, [&](const Part& part) { return part.first_tag >= tag; });
}
WEFT_KERNEL const Part& part_with_cluster(const Pass& pass, int cluster) {
  return last_part(pass, [&](const Part& part) { return part.first_cluster <= cluster; });
}

WEFT_KERNEL Rects rects_between(Int first_corner, Int end_corner) {
  return {first_corner & 0xffff, first_corner >> 16, end_corner & 0xffff, end_corner >> 16};
}
WEFT_KERNEL Rect cluster_pixels(const raster::Footprints& footprints, int cluster) {
  const int first = footprints.first_corners[cluster];
  const int end = footprints.end_corners[cluster];
  return {first & 0xffff, first >> 16, end & 0xffff, end >> 16};
}

}  // namespace weft::WEFT_TARGET
