#pragma once

// Triangles that are large, or reach behind the eye or far beyond the screen. They are never cut:
// their edges come from homogeneous coordinates, and the near plane is a test at each pixel. An
// edge depends on its two ends alone, so it fits its neighbour's, narrow or wide.

#include "render/raster/triangle.kernel.h"

namespace weft::WEFT_TARGET {

/// A Triangle that the near plane may cut.
struct CutTriangle : Triangle {
  [[nodiscard]] WEFT_KERNEL Sample sample(Int x, Int y) const {
    const Sample uncut = Triangle::sample(x, y);
    return {uncut.nearness <= 1.f ? uncut.outside : splat(-1), uncut.nearness};
  }
  [[nodiscard]] WEFT_KERNEL const CutTriangle& only(int) const { return *this; }
};

class WideTriangle {
 public:
  /// Edges fit in 32 bits across a square of this many pixels.
  static constexpr int block_side = 32;

  /// Takes lane `i`. `pixels` are those of the frame that it may cover. False if it has no area.
  WEFT_KERNEL bool set_up(const Lens& lens, const Projection& projection, const Float3 (&view)[3],
                          const Outline& outline, int i, const Rect& pixels) {
    Corner corners[3];
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k)
      corners[k] = corner_of(lens, projection, view[k], outline.corners[k], i);
    Vec3 lines[3];
    Vec3 plane{0, 0, 0};
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) {
      lines[k] = cross(corners[(k + 1) % 3].at, corners[(k + 2) % 3].at);
      plane = plane + lines[k] * corners[k].weighted_nearness;
    }
    const double area = dot(lines[0], corners[0].at);
    if (area == 0) return false;

    WEFT_UNROLL
    for (int k = 0; k < 3; ++k)
      edges_[k] =
          edge_of(corners[(k + 1) % 3], corners[(k + 2) % 3], lines[k] * (area < 0 ? -1 : 1));
    const bool faces_away = (area > 0) != projection.mirrored;
    set_plane(plane / area, faces_away ? projection.back_bias : raster::Linear{1, 0}, pixels);
    return true;
  }

  WEFT_KERNEL void limit_nearness(float nearest, float farthest) {
    block_.nearest = splat(nearest);
    block_.farthest = splat(farthest);
  }

  /// The triangle for the block that starts at a pixel, or null if it misses the block.
  WEFT_KERNEL const CutTriangle* in_block(int left, int top) {
    constexpr std::int64_t far_inside = 1 << 30;
    WEFT_UNROLL
    for (int k = 0; k < 3; ++k) {
      const auto& [per_x, per_y, constant] = edges_[k];
      const std::int64_t start = per_x * left + per_y * top;
      const std::int64_t climb = max<std::int64_t>(per_x, 0) + max<std::int64_t>(per_y, 0);
      if (start + constant + climb * (block_side - 1) < 0) return nullptr;
      const auto word = [](std::int64_t value) {
        return static_cast<std::uint32_t>(value) + Uint{};
      };
      block_.edges[k] = {word(per_x), word(per_y), word(min(start + constant, far_inside) - start)};
    }
    return &block_;
  }

 private:
  struct Corner {
    Vec3 at;  ///< In subpixels, homogeneous.
    double weighted_nearness;
    bool snapped;
  };
  struct Edge {
    std::int64_t per_x, per_y, constant;
  };

  WEFT_KERNEL static Corner corner_of(const Lens& lens, const Projection& projection,
                                      const Float3& view, const Snapped& snapped, int i) {
    if (mask_bits(snapped.valid) >> i & 1)
      return {vector_cast<double>(Vector3<int>{lane(snapped.x, i), lane(snapped.y, i), 1}),
              lane(snapped.nearness, i), true};
    const Vec3 point{lane(view.x, i), lane(view.y, i), lane(view.z, i)};
    const double w = lens.orthographic ? 1 : point.z;
    return {{(lens.origin.x * w + (lens.center.x * w + lens.focal * point.x)) * subpixels,
             (lens.origin.y * w + (lens.center.y * w - lens.focal_y * point.y)) * subpixels, w},
            projection.nearness.scale * (lens.orthographic ? point.z : 1) +
                projection.nearness.offset * w,
            false};
  }

  /// `line` passes through both corners, and is positive inside.
  WEFT_KERNEL static Edge edge_of(const Corner& from, const Corner& to, Vec3 line) {
    const double steepest = max(max(line.x, -line.x), max(line.y, -line.y));
    if (!(steepest > 0)) return {0, 0, line.z > 0 ? 0 : -1};
    if (!from.snapped || !to.snapped) line = line * (2. * guard_band / steepest);
    // Truncation treats both signs alike, which keeps a neighbour's edge the exact opposite.
    const auto whole = [](double value) {
      return static_cast<std::int64_t>(max(min(value, 1e18), -1e18));
    };
    Edge edge{whole(line.x), whole(line.y), whole(line.z)};
    if (from.snapped || to.snapped) {
      const Vec3& through = from.snapped ? from.at : to.at;
      edge.constant = -edge.per_x * whole(through.x) - edge.per_y * whole(through.y);
    }
    const bool owned = edge.per_x > 0 || (edge.per_x == 0 && edge.per_y > 0);
    edge.constant = (edge.constant - (owned ? 0 : 1)) >> subpixel_bits;
    return edge;
  }

  WEFT_KERNEL void set_plane(const Vec3& plane, const raster::Linear& bias, const Rect& pixels) {
    const int x = (pixels.left + pixels.right) / 2;
    const int y = (pixels.top + pixels.bottom) / 2;
    const Vec3 biased = Vec3{plane.x * subpixels, plane.y * subpixels, plane.z} * bias.scale;
    block_.origin_x = splat(x);
    block_.origin_y = splat(y);
    block_.at_origin =
        splat(static_cast<float>(biased.x * x + biased.y * y + biased.z + bias.offset));
    block_.per_x = splat(static_cast<float>(biased.x));
    block_.per_y = splat(static_cast<float>(biased.y));
  }

  CutTriangle block_;
  Edge edges_[3];
};

}  // namespace weft::WEFT_TARGET
