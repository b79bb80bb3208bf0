#pragma once

// Which pixels a triangle covers, and how near it is there. Vertices snap to 1/256 of a pixel and
// edges are tested in integers, so triangles that share an edge share out its pixels exactly.

#include <cfloat>

#include "render/raster/project.kernel.h"

namespace weft::WEFT_TARGET {

inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;
/// Vertices further than this many subpixels from the screen's corner are not snapped.
inline constexpr int guard_band = 1 << 23;
/// Triangles less than this many pixels across are set up in 32 bits.
inline constexpr int narrow_pixels = 128;

/// What a figure is like at one pixel in each lane.
struct Sample {
  Int outside;  ///< Negative where the figure is not.
  Float nearness;
};

struct Snapped {
  Int x, y;
  Float nearness;
  Mask valid;
};

WEFT_KERNEL Snapped snap(const Lens& lens, const Projection& projection, const Float3& point) {
  const Float3 screen = to_screen(lens, projection, point, subpixels);
  // Within the guard band, the sums of these whole numbers are exact.
  const Float x = floor(screen.x + 0.5f) + lens.origin.x * subpixels;
  const Float y = floor(screen.y + 0.5f) + lens.origin.y * subpixels;
  const Mask valid = (abs(x) < float{guard_band}) & (abs(y) < float{guard_band}) &
                     (screen.z > 0.f) & (screen.z <= 1.f);
  return {to_int(valid ? x : Float{}), to_int(valid ? y : Float{}), screen.z, valid};
}

/// One triangle in each lane.
struct Triangle {
  /// Negative outside. The sum may wrap on its way, but fits near the pixels it was made for.
  struct Edge {
    Uint per_x, per_y, constant;

    [[nodiscard]] WEFT_KERNEL Int at(Int x, Int y) const {
      return to_signed(per_x * to_uint(x) + (per_y * to_uint(y) + constant));
    }
  };

  Edge edges[3];
  // Nearness is a plane, measured from a pixel nearby, and held within the range that
  // culling assumes.
  Int origin_x, origin_y;
  Float at_origin, per_x, per_y, nearest, farthest;

  [[nodiscard]] WEFT_KERNEL Sample sample(Int x, Int y) const {
    const Float nearness =
        fma(to_float(x - origin_x), per_x, fma(to_float(y - origin_y), per_y, at_origin));
    return {edges[0].at(x, y) | edges[1].at(x, y) | edges[2].at(x, y),
            max(min(nearness, nearest), farthest)};
  }

  /// Whether it may cover any of the `size` pixels from (x, y) on.
  [[nodiscard]] WEFT_KERNEL Mask touches(Int x, Int y, Extent size) const {
    Int outside{};
    WEFT_UNROLL
    for (const Edge& edge : edges)
      outside |= edge.at(to_signed(edge.per_x) > 0 ? x + (size.width - 1) : x,
                         to_signed(edge.per_y) > 0 ? y + (size.height - 1) : y);
    return outside >= 0;
  }

  [[nodiscard]] WEFT_KERNEL Triangle only(int i) const {
    const auto edge = [&](int k) {
      return Edge{spread(edges[k].per_x, i), spread(edges[k].per_y, i),
                  spread(edges[k].constant, i)};
    };
    return {{edge(0), edge(1), edge(2)}, spread(origin_x, i), spread(origin_y, i),
            spread(at_origin, i),        spread(per_x, i),    spread(per_y, i),
            spread(nearest, i),          spread(farthest, i)};
  }
};

/// Three snapped corners in each lane.
struct Outline {
  Snapped corners[3];

  [[nodiscard]] WEFT_KERNEL Rects subpixel_bounds() const {
    const auto& [a, b, c] = corners;
    return {min(min(a.x, b.x), c.x), min(min(a.y, b.y), c.y), max(max(a.x, b.x), c.x),
            max(max(a.y, b.y), c.y)};
  }
  [[nodiscard]] WEFT_KERNEL Rects pixels() const {
    const Rects bounds = subpixel_bounds();
    return {(bounds.left + (subpixels - 1)) >> subpixel_bits,
            (bounds.top + (subpixels - 1)) >> subpixel_bits, (bounds.right >> subpixel_bits) + 1,
            (bounds.bottom >> subpixel_bits) + 1};
  }
  [[nodiscard]] WEFT_KERNEL Mask valid() const {
    return corners[0].valid & corners[1].valid & corners[2].valid;
  }
  /// Whether products of its sides fit in 32 bits.
  [[nodiscard]] WEFT_KERNEL Mask narrow() const {
    const Rects bounds = subpixel_bounds();
    return valid() & (max(bounds.right - bounds.left, bounds.bottom - bounds.top) <
                      narrow_pixels * subpixels);
  }
  [[nodiscard]] WEFT_KERNEL Float nearest() const {
    return max(max(corners[0].nearness, corners[1].nearness), corners[2].nearness);
  }
  [[nodiscard]] WEFT_KERNEL Float farthest() const {
    return min(min(corners[0].nearness, corners[1].nearness), corners[2].nearness);
  }
};

/// Sets up narrow outlines, and clears `live` for those without area.
WEFT_KERNEL Triangle narrow_triangle(const Outline& outline, const Projection& projection,
                                     Mask& live) {
  const Rects pixels = outline.pixels();
  Triangle triangle;
  triangle.origin_x = pixels.left;
  triangle.origin_y = pixels.top;

  // Edge k faces corner k, and is twice the area that it spans with the origin.
  Uint x[3], y[3];
  WEFT_UNROLL
  for (int k = 0; k < 3; ++k) {
    x[k] = to_uint(outline.corners[k].x - pixels.left * subpixels);
    y[k] = to_uint(outline.corners[k].y - pixels.top * subpixels);
  }
  auto& edges = triangle.edges;
  WEFT_UNROLL
  for (int k = 0; k < 3; ++k) {
    const int from = (k + 1) % 3, to = (k + 2) % 3;
    edges[k] = {y[from] - y[to], x[to] - x[from], x[from] * y[to] - y[from] * x[to]};
  }
  const Int area = to_signed(edges[0].constant + edges[1].constant + edges[2].constant);
  live = live & (area != 0);

  const Float first = outline.corners[0].nearness;
  const Mask faces_away = (projection.mirrored ? ~area : area) >= 0;
  const Float per_area =
      (faces_away ? splat(projection.back_bias.scale) : splat(1.f)) / to_float(area);
  const Float rise1 = (outline.corners[1].nearness - first) * per_area;
  const Float rise2 = (outline.corners[2].nearness - first) * per_area;
  const auto rise = [&](Uint of1, Uint of2) {
    return fma(to_float(to_signed(of1)), rise1, to_float(to_signed(of2)) * rise2);
  };
  triangle.at_origin = (faces_away ? apply(projection.back_bias, first) : first) +
                       rise(edges[1].constant, edges[2].constant);
  triangle.per_x = rise(edges[1].per_x, edges[2].per_x) * float{subpixels};
  triangle.per_y = rise(edges[1].per_y, edges[2].per_y) * float{subpixels};
  triangle.nearest = outline.nearest();
  triangle.farthest = apply(projection.back_bias, outline.farthest());

  WEFT_UNROLL
  for (Triangle::Edge& edge : edges) {
    const auto inwards = [&](Uint term) { return area < 0 ? Uint{} - term : term; };
    edge.per_x = inwards(edge.per_x);
    edge.per_y = inwards(edge.per_y);
    // Samples on an edge belong to the triangle on its right, or below it if it is level.
    const Int not_owned = to_signed((edge.per_x << 16) + edge.per_y) >> 31;
    const Int in_pixels = to_signed(inwards(edge.constant) + to_uint(not_owned)) >> subpixel_bits;
    edge.constant =
        to_uint(in_pixels) - edge.per_x * to_uint(pixels.left) - edge.per_y * to_uint(pixels.top);
  }
  return triangle;
}

}  // namespace weft::WEFT_TARGET
