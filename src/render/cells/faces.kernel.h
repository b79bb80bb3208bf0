#pragma once

// Where rays cross faces of any shape.
//
// A face is seen along the ray, which becomes the origin of a plane. The ray crosses the face if
// the outline winds around the origin, which is counted on the edges that pass it on the right. An
// edge's verdict is the same bits from either end, so the faces of a cell add up to nothing: a ray
// that enters also leaves. Depth and value are interpolated between the edges to the left and to
// the right. No face is cut into triangles, so nothing depends on its first point or its owner.

#include "render/cells/cell_jobs.h"
#include "render/raster/elements.kernel.h"
#include "render/volume/packets.kernel.h"

namespace weft::WEFT_TARGET {

using cells::SeenCells;
using Face = const std::uint32_t*;

WEFT_KERNEL Int cell_in_lanes(std::uint32_t cell) { return splat(bit_cast<std::int32_t>(cell)); }
WEFT_KERNEL bool is_last(Face after) { return (after[-1] & cells::ends_cell) != 0; }

/// Calls `use(from, to)` on the edges, with what `corner` makes of a point's index. Returns where
/// the face ends.
template <class MakeCorner, class Use>
WEFT_KERNEL Face for_each_edge(Face face, const MakeCorner& corner, const Use& use) {
  const auto first = corner(face[1]);
  auto from = corner(face[2]);
  use(first, from);
  face += 3;
  std::uint32_t word = 0;
  do {
    word = *face++;
    const auto to = corner(word & cells::point_bits);
    use(from, to);
    from = to;
  } while ((word & cells::ends_face) == 0);
  use(from, first);
  return face;
}

struct Crossing {
  Float z, value;
  Float3 slope;

  WEFT_KERNEL void take(const SeenCells& cells, Mask which, const Crossing& other) {
    z = which ? other.z : z;
    value = which ? other.value : value;
    if (cells.slopes) slope = select(which, other.slope, slope);
  }
};

/// A way out of a cell.
struct Exit {
  Crossing at;
  Int beyond;
};

/// A point as a ray sees it.
struct Corner {
  Float x, height;  ///< From the ray, across and along y.
  Int below;        ///< -1 or 0.
  std::uint32_t point;
};

/// Keeps weights times values finite.
inline constexpr float small_weight = 0x1p-40f;

struct Edge {
  Int way;  ///< In which it passes y = 0, if it does.
  Float x;  ///< Where, times the sum of the corners' heights.

  WEFT_KERNEL Edge(const Corner& from, const Corner& to)
      : way(to.below - from.below), x(from.x * to.height + to.x * from.height) {}

  [[nodiscard]] WEFT_KERNEL Int winding() const { return x >= 0.f ? way : Int{}; }
  /// Each corner counts by this times the other's height.
  [[nodiscard]] WEFT_KERNEL Float weight(Float scale) const {
    return to_float(way) * scale / (x + 1e-20f);
  }
};

/// Of points, by weights.
class Mean {
 public:
  WEFT_KERNEL void add(const SeenCells& cells, std::uint32_t point, Float weight) {
    total_ += weight;
    sum_.z = fma(weight, splat(cells.points[point].z), sum_.z);
    sum_.value = fma(weight, splat(cells.points[point].value), sum_.value);
    if (cells.slopes) sum_.slope = sum_.slope + splat(cells.slopes[point]) * weight;
  }
  [[nodiscard]] WEFT_KERNEL Crossing result() const {
    const Float share = 1.f / total_;
    return {sum_.z * share, sum_.value * share, sum_.slope * share};
  }

 private:
  Float total_{};
  Crossing sum_{};
};

/// A line of sight in each lane. It also runs behind the eye.
struct Sights {
  Float right, up;

  [[nodiscard]] WEFT_KERNEL Corner corner(const SeenCells& cells, std::uint32_t point) const {
    const cells::ViewPoint& seen = cells.points[point];
    const Float w = splat(seen.w);
    const Float y = fma(-up, w, splat(seen.y));
    return {fma(-right, w, splat(seen.x)), abs(y), bit_cast<Int>(y) >> 31, point};
  }

  template <class Use>
  WEFT_KERNEL Face each_edge(const SeenCells& cells, Face face, const Use& use) const {
    return for_each_edge(
        face, [&](std::uint32_t point) WEFT_LAMBDA { return corner(cells, point); }, use);
  }

  /// Moves `face` on to the next.
  WEFT_KERNEL Int winding(const SeenCells& cells, Face& face) const {
    Int sum{};
    face = each_edge(cells, face, [&](const Corner& from, const Corner& to) WEFT_LAMBDA {
      sum += Edge(from, to).winding();
    });
    return sum;
  }

  /// Means nothing in the lanes that the face does not wind around.
  [[nodiscard]] WEFT_KERNEL Crossing crossing(const SeenCells& cells, Face face) const {
    Mean mean;
    each_edge(cells, face, [&](const Corner& from, const Corner& to) WEFT_LAMBDA {
      const Float weight = Edge(from, to).weight(splat(small_weight));
      mean.add(cells, from.point, weight * to.height);
      mean.add(cells, to.point, weight * from.height);
    });
    return mean.result();
  }
};

/// The nearest crossing beyond `after` of a face that winds that `way`; at an endless z if none.
WEFT_KERNEL_CALL void next_crossing(const SeenCells& cells, const Sights& sights, Face next,
                                    int way, const Float& after, Exit& found) {
  found = {Crossing{splat(endless)}, cell_in_lanes(cells::no_cell)};
  do {
    const Face face = next;
    const Mask crossed = sights.winding(cells, next) == way;
    if (!any(crossed)) continue;
    const Crossing at = sights.crossing(cells, face);
    const Mask nearest = crossed & (at.z > after) & (at.z < found.at.z);
    found.at.take(cells, nearest, at);
    found.beyond = nearest ? cell_in_lanes(*face) : found.beyond;
  } while (!is_last(next));
}

/// For rays that pass through a cell more than once. The nth way in leads to the nth way out, so
/// that no two walks merge, whatever rounding does to the order of the crossings.
WEFT_KERNEL_CALL void pair_exit(const SeenCells& cells, const Sights& sights, Face cell,
                                const Float& entered, Exit& exit) {
  Exit entry, later_entry, later_exit;
  next_crossing(cells, sights, cell, -cells.outwards, splat(-endless), entry);
  next_crossing(cells, sights, cell, cells.outwards, splat(-endless), exit);
  while (true) {
    next_crossing(cells, sights, cell, -cells.outwards, entry.at.z, later_entry);
    next_crossing(cells, sights, cell, cells.outwards, exit.at.z, later_exit);
    const Mask later =
        (later_exit.at.z < endless) & (abs(later_entry.at.z - entered) < abs(entry.at.z - entered));
    if (!any(later)) return;
    entry.at.z = later ? later_entry.at.z : entry.at.z;
    exit.at.take(cells, later, later_exit.at);
    exit.beyond = later ? later_exit.beyond : exit.beyond;
  }
}

/// Moves the rays `inside` a cell to its far side, unless one passes through it more than once.
/// Returns whether it did.
WEFT_KERNEL bool cross_polyhedron(const SeenCells& cells, const Sights& sights, Face next,
                                  Mask inside, Exit& ray) {
  // Listing the faces first spares a branch a face that nobody could predict.
  Face crossed[lanes + 1];
  Int windings[lanes + 1];
  int count = 0;
  unsigned left = 0, again = 0;
  const unsigned wanted = mask_bits(inside);
  do {
    crossed[count] = next;
    const Int winding = windings[count] = sights.winding(cells, next);
    const unsigned leaving = mask_bits(winding == cells.outwards) & wanted;
    count += (leaving & ~left) != 0;
    again |= leaving & left;
    left |= leaving;
  } while (!is_last(next));
  if (again != 0) return false;

  ray.beyond = inside ? cell_in_lanes(cells::no_cell) : ray.beyond;
  for (int i = 0; i < count; ++i) {
    const Mask leaving = (inside ? windings[i] : Int{}) == cells.outwards;
    ray.at.take(cells, leaving, sights.crossing(cells, crossed[i]));
    ray.beyond = leaving ? cell_in_lanes(*crossed[i]) : ray.beyond;
  }
  return true;
}

}  // namespace weft::WEFT_TARGET
