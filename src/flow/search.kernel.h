#pragma once

// Finds where a point lies, in a grid or among elements, and the values there.

#include "flow/interpolant.kernel.h"

namespace weft::WEFT_TARGET {

/// As in a Particle.
struct Search {
  Int element, came_from, hops;
};

/// What one look gave. A lane that is in none of the masks has moved on to another element.
struct Outcome {
  Mask found, outside, elsewhere;
};

WEFT_KERNEL Float later_weight(const flow::NodeValues& values, Float time) {
  return clamp(fma(time, splat(values.weight_rate), splat(values.weight)), 0.F, 1.F);
}

/// Each lane's cell of a grid.
class GridCell {
 public:
  WEFT_KERNEL GridCell(const flow::GridSpace& grid, const Float3& point, Int, Float, Mask)
      : grid_(grid), point_(point) {
    const auto along = [&](int axis) WEFT_LAMBDA {
      const Float cell = clamp(floor(point[axis]), grid.low_cell[axis], grid.high_cell[axis]);
      at[axis] = point[axis] - cell;
      return to_int(cell - grid.low_cell[axis]) * grid.strides[axis];
    };
    number = along(0) + along(1) + along(2);
  }

  WEFT_KERNEL Outcome look(Search& search, Mask wanted) const {
    Mask inside = wanted;
    Int way{};
    WEFT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float last = grid_.last_point[axis], slack = flow::negligible_miss + 2e-7F * last;
      inside = inside & (point_[axis] >= -slack) & (point_[axis] <= last + slack);
      const bool is_first = grid_.low_cell[axis] == 0, is_last = grid_.high_cell[axis] + 1 >= last;
      if (!is_first) way = at[axis] < 0.F ? way | 1 << 2 * axis : way;
      if (!is_last) way = at[axis] >= 1.F ? way | 2 << 2 * axis : way;
    }
    const Mask here = way == 0;
    search.element = wanted ? way : search.element;
    return {Mask(inside & here), Mask(wanted & !inside), Mask(inside & !here)};
  }

  [[nodiscard]] WEFT_KERNEL Interpolant interpolant(const float* values, int stride) const {
    const auto& step = grid_.strides;
    return {shape, [&](int k) WEFT_LAMBDA {
              const float* corner = values + std::int64_t{(k & 1) * step.x + (k >> 1 & 1) * step.y +
                                                          (k >> 2) * step.z} *
                                                 stride;
              return fetch_triples([&](int i) WEFT_LAMBDA {
                return corner + std::int64_t{lane(number, i)} * stride;
              });
            }};
  }
  [[nodiscard]] WEFT_KERNEL static Float3 in_cells(const Float3& offset) { return offset; }

  Shape shape;
  Float3 at;
  Int number;  ///< Tells the cell from any other.

 private:
  const flow::GridSpace& grid_;
  Float3 point_;
};

/// Each lane's element.
class MeshCell {
 public:
  WEFT_KERNEL MeshCell(const flow::CellSpace& mesh, const Float3& point, Int element, Float weight,
                       Mask wanted) {
    number = wanted ? element : Int{};
    WEFT_UNROLL
    for (int i = 0; i < lanes; ++i) elements_[i] = mesh.elements + lane(number, i);
    const Quad low = fetch_quads([&](int i) WEFT_LAMBDA { return elements_[i]->links; });
    const Quad high = fetch_quads([&](int i) WEFT_LAMBDA { return elements_[i]->links + 4; });
    const Float words[]{low.xyz.x, low.xyz.y, low.xyz.z, low.w, high.xyz.x, high.xyz.y};
    WEFT_UNROLL
    for (int side = 0; side < 6; ++side) links_[side] = bit_cast<Int>(words[side]);
    const Int bits = bit_cast<Int>(high.xyz.z);
    shape = {(bits & flow::Element::triangular) != 0, (bits & flow::Element::pointed) != 0};

    const Interpolant places(shape, [&](int k) WEFT_LAMBDA {
      const Float3 place = node(&mesh.nodes->x, 3, k);
      return mesh.later_nodes ? mix(place, node(&mesh.later_nodes->x, 3, k), weight) : place;
    });
    found_ = coordinates_of(places, shape, point, wanted);
    constexpr float reach = 0.1F;
    at = {clamp(found_.at.x, -reach, 1 + reach), clamp(found_.at.y, -reach, 1 + reach),
          clamp(found_.at.z, -reach, 1 + reach)};
  }

  /// Crosses the side that the point is furthest beyond, unless that is a wall or the way back.
  WEFT_KERNEL Outcome look(Search& search, Mask wanted) const {
    constexpr int most_hops = 250;
    const Misses misses(shape, found_.at);
    // A search that circles round an edge soon takes what it has.
    const Float hops = to_float(search.hops);
    const Float slack = fma(hops * hops, splat(1e-5F), splat(flow::negligible_miss));
    Float furthest = slack;
    Int next = splat(flow::Element::wall);
    const Mask is_number = largest(found_.at) < 1e30F;
    Mask beyond_wall = (search.hops >= most_hops) | !is_number;
    WEFT_UNROLL
    for (int side = 0; side < 6; ++side) {
      const Mask is_wall = links_[side] == flow::Element::wall;
      beyond_wall = beyond_wall | (is_wall & (misses.beyond[side] > flow::negligible_miss));
      const Mask better =
          (links_[side] != search.came_from) & (misses.beyond[side] > furthest) & !is_wall;
      furthest = better ? misses.beyond[side] : furthest;
      next = better ? links_[side] : next;
    }
    const Mask moves = wanted & (next != flow::Element::wall) & (search.hops < most_hops);
    const Mask stays = wanted & !moves;
    search.came_from = moves   ? search.element
                       : stays ? splat(flow::Element::wall)
                               : search.came_from;
    search.hops = moves ? search.hops + 1 : stays ? Int{} : search.hops;
    search.element = moves ? next : search.element;
    return {Mask(stays & !beyond_wall), Mask(stays & beyond_wall), Mask(moves & (next < 0))};
  }

  [[nodiscard]] WEFT_KERNEL Float miss() const {
    const Misses misses(shape, found_.at);
    Float furthest = misses.beyond[0];
    WEFT_UNROLL
    for (int side = 1; side < 6; ++side) furthest = max(furthest, misses.beyond[side]);
    return furthest;
  }
  [[nodiscard]] WEFT_KERNEL Interpolant interpolant(const float* values, int stride) const {
    return {shape, [&](int k) WEFT_LAMBDA { return node(values, stride, k); }};
  }
  [[nodiscard]] WEFT_KERNEL Float3 in_cells(const Float3& offset) const {
    return found_.of_offset * offset;
  }

  Shape shape;
  Float3 at;
  Int number;  ///< Tells the cell from any other.

 private:
  [[nodiscard]] WEFT_KERNEL Float3 node(const float* values, int stride, int k) const {
    return fetch_triples(
        [&](int i) WEFT_LAMBDA { return values + std::int64_t{elements_[i]->nodes[k]} * stride; });
  }

  const flow::Element* elements_[lanes];
  Int links_[6];
  Coordinates found_;
};

}  // namespace weft::WEFT_TARGET
