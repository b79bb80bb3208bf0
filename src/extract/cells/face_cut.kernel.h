#pragma once

#include "extract/cells/level.kernel.h"

namespace weft::WEFT_TARGET {

/// All the sides that a face's corners are on.
WEFT_KERNEL int sides_seen(const std::uint8_t* sides, const Ring& ring) {
  if (!sides) return side::below;
  if (ring.size == 0) return side::above;
  const std::uint32_t* at = ring.points;
  const std::uint32_t last = ring.size - 1;
  int seen = sides[at[0]] | sides[at[last / 2]] | sides[at[ring.size / 2]] | sides[at[last]];
  for (std::uint32_t i = 1; ring.size > 4 && i < last; ++i) seen |= sides[at[i]];
  return seen;
}

WEFT_KERNEL bool is_crossed(int seen) { return (seen & side::below) && seen != side::below; }

/// The corners of a face of up to 32 at which an edge starts that leads up over the level, or down.
struct Ways {
  std::uint32_t up, down;

  WEFT_KERNEL Ways(const std::uint8_t* sides, const Ring& ring) {
    const auto bit = [&](std::uint32_t i) WEFT_LAMBDA {
      return static_cast<std::uint32_t>(sides[ring.points[i]] & side::below) << i;
    };
    const std::uint32_t last = ring.size - 1;
    std::uint32_t below = bit(0) | bit(last / 2) | bit(ring.size / 2) | bit(last);
    for (std::uint32_t i = 1; ring.size > 4 && i < last; ++i) below |= bit(i);
    const std::uint32_t next_below = below >> 1 | (below & 1) << last;
    up = below & ~next_below;
    down = next_below & ~below;
  }
};

/// One face against the level.
class FaceCut {
 public:
  WEFT_KERNEL FaceCut(const Tracing& tracing, std::uint32_t face)
      : tracing_(tracing), face_(face), ring_(ring_of(tracing.faces, face)) {}

  /// Calls `emit(from, to, group, reverse_group)`; either group may be no_index.
  template <class Emit>
  WEFT_KERNEL void for_each_segment(int seen, const Emit& emit) const {
    const FacesView& faces = tracing_.faces;
    const std::uint32_t owner = faces.owner(face_);
    const std::uint32_t neighbour = faces.neighbour(face_);
    if ((seen & side::unknown) || (owner == no_index && neighbour == no_index)) return;
    const bool solid = faces.is_solid(owner == no_index ? neighbour : owner);

    if (is_crossed(seen) && (solid || tracing_.outline != Outline::below_level))
      for_each_cut_between(owner, neighbour, emit);

    if (!is_shown(seen, owner, neighbour, solid)) return;
    const std::uint32_t group = faces.cell_count + face_;
    const auto outline = [&](Crossing from, Crossing to) WEFT_LAMBDA {
      emit(from, to, owner == no_index ? no_index : group, owner == no_index ? group : no_index);
    };
    for (std::uint32_t i = 0; i < (ring_.size == 2 ? 1 : ring_.size); ++i) {
      const std::uint32_t next = ring_.after(i);
      if (!is_crossed(seen) || (is_below(i) && is_below(next)))
        outline(point(i), point(next));
      else if (is_below(i))
        outline(point(i), crossing(i));
      else if (is_below(next))
        outline(crossing(i), point(next));
    }
    if (is_crossed(seen) && ring_.size > 2) for_each_cut(outline);
  }

  /// Those of them that the level makes.
  template <class Emit>
  WEFT_KERNEL void for_each_cut_between(std::uint32_t owner, std::uint32_t neighbour,
                                        const Emit& emit) const {
    for_each_cut([&](Crossing up, Crossing down) WEFT_LAMBDA {
      // Isosurfaces face lower values, and slices face the way of their normal.
      if (tracing_.level.values)
        emit(up, down, owner, neighbour);
      else
        emit(down, up, owner, neighbour);
    });
  }

 private:
  [[nodiscard]] WEFT_KERNEL bool is_shown(int seen, std::uint32_t owner, std::uint32_t neighbour,
                                          bool solid) const {
    const FacesView& faces = tracing_.faces;
    if (tracing_.outline == Outline::none || (owner != no_index && neighbour != no_index))
      return false;
    if (face_ >= faces.inner_count && tracing_.covered[face_ - faces.inner_count]) return false;
    if (tracing_.outline == Outline::patches) return face_ >= faces.inner_count;
    if (seen != side::on) return tracing_.outline == Outline::below_level && (seen & side::below);
    if (!solid) return true;
    // A cell below the level makes this polygon itself, from the cuts of its other faces.
    return tracing_.outline == Outline::in_level && looks_up() == (owner == no_index);
  }

  [[nodiscard]] WEFT_KERNEL bool looks_up() const {
    const Vec3f* positions = tracing_.faces.positions;
    const Vec3f first = positions[ring_.points[0]];
    Vec3f area{};
    for (std::uint32_t i = 2; i < ring_.size; ++i)
      area =
          area + cross(positions[ring_.points[i - 1]] - first, positions[ring_.points[i]] - first);
    return dot(area, tracing_.level.normal) > 0;
  }

  [[nodiscard]] WEFT_KERNEL bool is_below(std::uint32_t corner) const {
    return tracing_.sides[ring_.points[corner]] == side::below;
  }
  /// Whether the edge from `corner` to the next crosses the level, upwards or else downwards.
  [[nodiscard]] WEFT_KERNEL bool crosses(std::uint32_t corner, bool upwards) const {
    return is_below(corner) == upwards && is_below(ring_.after(corner)) != upwards;
  }
  [[nodiscard]] WEFT_KERNEL Crossing point(std::uint32_t corner) const {
    return {ring_.points[corner], ring_.points[corner]};
  }
  [[nodiscard]] WEFT_KERNEL Crossing crossing(std::uint32_t corner) const {
    const std::uint32_t from = ring_.points[corner];
    const std::uint32_t to = ring_.points[ring_.after(corner)];
    return is_below(corner) ? between(from, to) : between(to, from);
  }
  [[nodiscard]] WEFT_KERNEL Crossing between(std::uint32_t under, std::uint32_t over) const {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a level crosses a face
    return {tracing_.sides[over] == side::on ? over : under, over};
  }

  /// Joins each way up with a way down.
  template <class Join>
  WEFT_KERNEL void for_each_cut(const Join& join) const {
    if (ring_.size <= 32) {
      const Ways ways(tracing_.sides, ring_);
      if (count_bits(ways.up) == 1) {
        const std::uint32_t up = lowest_bit(ways.up), down = lowest_bit(ways.down);
        return join(between(ring_.points[up], ring_.points[ring_.after(up)]),
                    between(ring_.points[ring_.after(down)], ring_.points[down]));
      }
    }
    for (std::uint32_t up = 0; up < ring_.size; ++up)
      if (crosses(up, true)) join(crossing(up), crossing(way_down(up)));
  }

  /// A field keeps the corners above it apart, as on regular grids. A plane meets a concave face
  /// along a line, on which the n-th way up goes with the n-th way down.
  [[nodiscard]] WEFT_KERNEL std::uint32_t way_down(std::uint32_t up) const {
    const bool by_rank = !tracing_.level.values;
    const int axis = by_rank ? axis_of_crossings() : 0;
    const int rank = by_rank ? rank_along(axis, up) : 0;
    std::uint32_t down = ring_.after(up);
    while (down != up && !(crosses(down, false) && (!by_rank || rank_along(axis, down) == rank)))
      down = ring_.after(down);
    return down;
  }

  [[nodiscard]] WEFT_KERNEL Vec3f position(std::uint32_t corner) const {
    const Vec3f* positions = tracing_.faces.positions;
    const Crossing at = crossing(corner);
    return positions[at.under] +
           (positions[at.over] - positions[at.under]) * part_at(tracing_.level, positions, at);
  }

  [[nodiscard]] WEFT_KERNEL int axis_of_crossings() const {
    Vec3f low{1e30f, 1e30f, 1e30f};
    Vec3f high = -low;
    for (std::uint32_t i = 0; i < ring_.size; ++i) {
      if (is_below(i) == is_below(ring_.after(i))) continue;
      const Vec3f at = position(i);
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = min(low[axis], at[axis]);
        high[axis] = max(high[axis], at[axis]);
      }
    }
    return longest_axis(high - low);
  }

  /// How many crossings in the same direction come before this one.
  [[nodiscard]] WEFT_KERNEL int rank_along(int axis, std::uint32_t corner) const {
    const Vec3f mine = position(corner);
    int rank = 0;
    for (std::uint32_t i = 0; i < ring_.size; ++i) {
      if (!crosses(i, is_below(corner))) continue;
      const Vec3f other = position(i);
      rank += other[axis] != mine[axis] ? other[axis] < mine[axis]
              : other == mine           ? i < corner
                                        : precedes(other, mine);
    }
    return rank;
  }

  const Tracing& tracing_;
  std::uint32_t face_;
  Ring ring_;
};

}  // namespace weft::WEFT_TARGET
