#pragma once

// Lines and dots: the pixels within a radius of a segment, which for a dot has no length.

#include "render/raster/triangle.kernel.h"

namespace weft::WEFT_TARGET {

/// One in each lane. Pixels count from the frame's corner, and all else from `origin`.
struct Stroke {
  Float3 start, run;  ///< Z is nearness.
  Float per_squared_length;
  float radius;
  Vec2f origin;

  /// How far along it the point nearest to (x, y) lies, from 0 to 1.
  [[nodiscard]] WEFT_KERNEL Float along(Float x, Float y) const {
    return clamp(fma(x - start.x, run.x, (y - start.y) * run.y) * per_squared_length, 0, 1);
  }
  [[nodiscard]] WEFT_KERNEL Float squared_distance(Float x, Float y) const {
    const Float t = along(x, y);
    const Float dx = fma(t, run.x, start.x - x), dy = fma(t, run.y, start.y - y);
    return fma(dx, dx, dy * dy);
  }

  [[nodiscard]] WEFT_KERNEL Sample sample(Int x, Int y) const {
    const Float px = to_float(x) - origin.x, py = to_float(y) - origin.y;
    return {squared_distance(px, py) <= radius * radius ? Int{} : splat(-1),
            fma(along(px, py), run.z, start.z)};
  }

  /// Whether it may cover any of the `size` pixels from (x, y) on.
  [[nodiscard]] WEFT_KERNEL Mask touches(Int x, Int y, Extent size) const {
    const float half_width = 0.5f * static_cast<float>(size.width - 1);
    const float half_height = 0.5f * static_cast<float>(size.height - 1);
    const float reach = radius + half_width + half_height;
    return squared_distance(to_float(x) + (half_width - origin.x),
                            to_float(y) + (half_height - origin.y)) <= reach * reach;
  }

  [[nodiscard]] WEFT_KERNEL Stroke only(int i) const {
    return {{spread(start.x, i), spread(start.y, i), spread(start.z, i)},
            {spread(run.x, i), spread(run.y, i), spread(run.z, i)},
            spread(per_squared_length, i),
            radius,
            origin};
  }
};

WEFT_KERNEL Float3 lerp(const Float3& a, const Float3& b, Float t) {
  return {lerp(a.x, b.x, t), lerp(a.y, b.y, t), lerp(a.z, b.z, t)};
}

/// The part of a line or dot that lies in view.
struct Segment {
  Int vertices[2];
  Float3 ends[2];  ///< In view space.
  Float cuts[2];   ///< The share of the length that each end has lost.
  Mask visible;

  WEFT_KERNEL void set_up(const Lens& lens, const Part& part, Int element) {
    const Vector3<Int> corners = corners_of(part.elements, element);
    const Float3 a = vertex_in_view(part, corners.x);
    const Float3 b = part.elements.shape == Shape::dot ? a : vertex_in_view(part, corners.y);
    // The two triangles at an edge run along it in opposite ways, but must draw the same line.
    const Mask in_order =
        (a.x < b.x) | ((a.x == b.x) & ((a.y < b.y) | ((a.y == b.y) & (a.z < b.z))));
    vertices[0] = in_order ? corners.x : corners.y;
    vertices[1] = in_order ? corners.y : corners.x;
    const Float3 from = select(in_order, a, b), to = select(in_order, b, a);

    visible = is_finite(to - from);
    cuts[0] = cuts[1] = Float{};
    keep_positive(from.z - lens.near_z, to.z - lens.near_z);
    // Few lines reach beyond these bounds, so most are the same in any part of a picture.
    const float reach =
        to_float(max(max(lens.size.width, lens.size.height), 2048)) + part.paint.radius;
    const Float from_w = divisor(lens, from.z), to_w = divisor(lens, to.z);
    const auto keep_around = [&](Float at_from, Float at_to, float middle) {
      keep_positive(from_w * (middle + reach) - at_from, to_w * (middle + reach) - at_to);
      keep_positive(at_from - from_w * (middle - reach), at_to - to_w * (middle - reach));
    };
    keep_around(from.x * lens.focal, to.x * lens.focal,
                0.5f * to_float(lens.size.width) - lens.origin.x);
    keep_around(from.y * lens.focal_y, to.y * lens.focal_y,
                lens.origin.y - 0.5f * to_float(lens.size.height));
    visible = visible & (cuts[0] + cuts[1] < 1.f);
    ends[0] = lerp(from, to, cuts[0]);
    ends[1] = lerp(to, from, cuts[1]);
    for (Float3& end : ends) end.z = max(end.z, splat(lens.near_z));
  }

  [[nodiscard]] WEFT_KERNEL Stroke on_screen(const Lens& lens, const Part& part) const {
    Float3 start = to_screen(lens, part.projection, ends[0]);
    Float3 end = to_screen(lens, part.projection, ends[1]);
    // The bias may have lifted them past the near plane.
    start.z = min(start.z, splat(0.999999f));
    end.z = min(end.z, splat(0.999999f));
    const Float3 run = end - start;
    // A line seen end on shows its nearer end.
    const Float squared_length = fma(run.x, run.x, run.y * run.y);
    const Mask end_on = squared_length < 1e-12f;
    start.z = end_on ? max(start.z, end.z) : start.z;
    return {start, run, end_on ? Float{} : 1.f / squared_length, part.paint.radius, lens.origin};
  }

 private:
  /// Cuts away where a linear function, given at both ends, is negative.
  WEFT_KERNEL void keep_positive(Float at_from, Float at_to) {
    if (!any(min(at_from, at_to) < 0.f)) return;
    visible = visible & (max(at_from, at_to) >= 0.f);
    cuts[0] = at_from < 0.f ? max(cuts[0], at_from / (at_from - at_to)) : cuts[0];
    cuts[1] = at_to < 0.f ? max(cuts[1], at_to / (at_to - at_from)) : cuts[1];
  }
};

}  // namespace weft::WEFT_TARGET
