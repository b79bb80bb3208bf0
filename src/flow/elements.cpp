#include "flow/elements.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/error.h"
#include "core/parallel.h"
#include "core/scan.h"

namespace weft::flow {
namespace {

constexpr std::int64_t cells_a_task = 2048;
constexpr std::int32_t most_elements = (1 << 28) - 1;
constexpr int base_side = 2, top_side = 5;

/// A face as one of its cells sees it: anticlockwise from outside.
struct Loop {
  std::uint32_t face;
  const std::uint32_t* points;
  int size;
  bool reversed;

  /// From -1 up to twice the size.
  std::uint32_t operator[](int corner) const {
    corner += corner < 0 ? size : corner >= size ? -size : 0;
    return points[reversed ? size - 1 - corner : corner];
  }
};

/// The side that stands on an edge of an element's base.
int side_on(int edge, int base_corners) {
  constexpr std::array on_quadrilateral{1, 3, 4, 0}, on_triangle{1, 3, 0, 0};
  return (base_corners == 4 ? on_quadrilateral : on_triangle)[edge];
}

/// Turns one cell at a time into elements.
class Splitter {
 public:
  Splitter(const CellMesh& mesh, const Incidence& cell_faces)
      : mesh_(mesh), cell_faces_(cell_faces) {}

  struct Counts {
    std::uint32_t elements = 0, middles = 0, middle_points = 0;
  };

  /// All else needs this first.
  Counts take(std::uint32_t cell) {
    const CellFaces& faces = mesh_.faces;
    loops_.clear();
    if (!faces.solid.empty() && !faces.solid[cell]) return {};
    std::size_t triangles = 0, quadrilaterals = 0;
    Counts split{.middles = 1};
    for (const std::uint32_t face : cell_faces_[cell]) {
      const auto points = faces.points_of(face);
      if (points.size() < 3) continue;
      loops_.push_back(
          {face, points.data(), static_cast<int>(points.size()), faces.owners[face] != cell});
      triangles += points.size() == 3;
      quadrilaterals += points.size() == 4;
      split.elements += sides_in_face(points.size());
      split.middles += points.size() > 4;
      split.middle_points += points.size() * (points.size() > 4 ? 2 : 1);
    }
    const auto has = [&](std::size_t threes, std::size_t fours) {
      return triangles == threes && quadrilaterals == fours && loops_.size() == threes + fours;
    };
    shape_ = has(0, 6)   ? 0
             : has(2, 3) ? Element::triangular
             : has(4, 1) ? Element::pointed
             : has(4, 0) ? Element::triangular | Element::pointed
                         : polyhedron;
    return loops_.empty() ? Counts{} : shape_ == polyhedron ? split : Counts{.elements = 1};
  }

  /// `sides` has the owner's and the neighbour's for each face.
  void emit(Counts first, Elements& all, std::span<std::array<Side, 2>> sides) {
    if (loops_.empty()) return;
    all_ = &all, sides_ = sides, next_ = first;
    shape_ == polyhedron ? emit_parts() : emit_whole();
  }

 private:
  static constexpr int polyhedron = -1;
  struct OpenEdge {
    std::uint64_t ends;
    std::int32_t element;
    int side;
  };

  [[nodiscard]] bool before(std::uint32_t a, std::uint32_t b) const {
    const Vec3f &p = mesh_.positions[a], &q = mesh_.positions[b];
    return p.x != q.x ? p.x < q.x : p.y != q.y ? p.y < q.y : p.z < q.z;
  }

  /// The corner of the base that comes first, by its position and then by the next corner's.
  [[nodiscard]] std::pair<const Loop*, int> first_corner(std::span<const Loop> loops,
                                                         int size) const {
    // Most corners lose by their x alone, which takes no branch to find.
    float least_x = INFINITY;
    for (const Loop& loop : loops)
      for (int i = 0; i < size && loop.size == size; ++i)
        least_x = std::min(least_x, mesh_.positions[loop.points[i]].x);
    const Loop* best = nullptr;
    int first = 0;
    std::uint32_t least = 0;
    for (const Loop& loop : loops) {
      unsigned candidates = 0;
      for (int i = 0; i < size && loop.size == size; ++i)
        candidates |= unsigned{!(mesh_.positions[loop.points[i]].x > least_x)}
                      << (loop.reversed ? size - 1 - i : i);
      for (; candidates != 0; candidates &= candidates - 1) {
        const int corner = std::countr_zero(candidates);
        const std::uint32_t point = loop[corner];
        if (!best ||
            (point == least ? before(loop[corner + 1], (*best)[first + 1]) : before(point, least)))
          best = &loop, first = corner, least = point;
      }
    }
    return {best, first};
  }

  /// With walls all round. `top` has the node above each corner of the base.
  std::int32_t add_element(int shape, const std::array<std::uint32_t, 4>& base,
                           const std::array<std::uint32_t, 4>& top) {
    const int back = shape & Element::triangular ? 2 : 3;
    constexpr std::int32_t wall = Element::wall;
    all_->elements[next_.elements] = {
        {base[0], base[1], base[back], base[2], top[0], top[1], top[back], top[2]},
        {wall, wall, wall, wall, wall, wall},
        shape,
        0};
    return static_cast<std::int32_t>(next_.elements++);
  }

  void set_side(const Loop& loop, std::int32_t element, int number) {
    sides_[loop.face][loop.reversed] = {element, static_cast<std::uint32_t>(number)};
  }

  void emit_whole() {
    const int size = shape_ & Element::triangular ? 3 : 4;
    const auto [bottom, first] = first_corner(loops_, size);
    const auto element = static_cast<std::int32_t>(next_.elements);
    std::array<std::uint32_t, 4> base{};
    for (int corner = 0; corner < size; ++corner) base[corner] = (*bottom)[first + corner];
    std::array<std::uint32_t, 4> top = base;
    for (const Loop& loop : loops_) {
      int number = &loop == bottom ? base_side : top_side;
      for (int corner = 0; corner < loop.size && number == top_side; ++corner) {
        const std::uint32_t point = loop[corner];
        const int edge =
            static_cast<int>(std::find(base.begin(), base.begin() + size, point) - base.begin());
        if (edge == size) continue;
        const std::uint32_t end = base[(edge + 1) % size];
        if (loop[corner - 1] != end && loop[corner + 1] != end) continue;
        top[edge] = loop[corner - 1] == end ? loop[corner + 1] : loop[corner - 1];
        number = side_on(edge, size);
      }
      set_side(loop, element, number);
    }
    add_element(shape_, base, top);
  }

  std::uint32_t add_middle(std::span<const Loop> loops) {
    all_->middles.starts[next_.middles] = next_.middle_points;
    for (const Loop& loop : loops)
      for (int corner = 0; corner < loop.size; ++corner)
        all_->middles.items[next_.middle_points++] = loop.points[corner];
    return mesh_.positions.size() + next_.middles++;
  }

  void emit_parts() {
    const std::uint32_t apex = add_middle(loops_);
    open_.clear();
    for (const Loop& loop : loops_) {
      set_side(loop, static_cast<std::int32_t>(next_.elements), base_side);
      loop.size > 4 ? emit_fan(loop, apex) : emit_cone(loop, apex);
    }
  }

  void emit_cone(const Loop& loop, std::uint32_t apex) {
    const int first = first_corner({&loop, 1}, loop.size).second;
    const std::int32_t element = add_element(
        Element::pointed | (loop.size == 3 ? Element::triangular : 0),
        {loop[first], loop[first + 1], loop[first + 2], loop[first + 3]}, {apex, apex, apex, apex});
    for (int edge = 0; edge < loop.size; ++edge)
      meet(loop[first + edge], loop[first + edge + 1], element, side_on(edge, loop.size));
  }

  void emit_fan(const Loop& loop, std::uint32_t apex) {
    const std::uint32_t middle = add_middle({&loop, 1});
    const auto first = static_cast<std::int32_t>(next_.elements);
    for (int edge = 0; edge < loop.size; ++edge) {
      std::uint32_t from = loop.points[edge], to = loop.points[(edge + 1) % loop.size];
      if (loop.reversed) std::swap(from, to);
      const std::int32_t element = add_element(Element::triangular | Element::pointed,
                                               {middle, from, to, to}, {apex, apex, apex, apex});
      std::int32_t* links = all_->elements[element].links;
      links[side_on(loop.reversed ? 2 : 0, 3)] = first + (edge + loop.size - 1) % loop.size;
      links[side_on(loop.reversed ? 0 : 2, 3)] = first + (edge + 1) % loop.size;
      meet(from, to, element, side_on(1, 3));
    }
  }

  /// Links the two elements of the cell that stand on one edge.
  void meet(std::uint32_t from, std::uint32_t to, std::int32_t element, int side) {
    const std::uint64_t ends = std::uint64_t{std::min(from, to)} << 32 | std::max(from, to);
    const auto other = std::ranges::find(open_, ends, &OpenEdge::ends);
    if (other == open_.end()) return open_.push_back({ends, element, side});
    all_->elements[element].links[side] = other->element;
    all_->elements[other->element].links[other->side] = element;
    *other = open_.back();
    open_.pop_back();
  }

  const CellMesh& mesh_;
  const Incidence& cell_faces_;
  std::vector<Loop> loops_;
  int shape_ = polyhedron;

  Elements* all_ = nullptr;
  std::span<std::array<Side, 2>> sides_;
  Counts next_;
  std::vector<OpenEdge> open_;
};

}  // namespace

Elements elements_of(const CellMesh& mesh) {
  const CellFaces& faces = mesh.faces;
  const Incidence cell_faces = faces_of_cells(faces);
  const auto for_each_cell = [&](const auto& use) {
    parallel_for(faces.cell_count, cells_a_task, [&](std::int64_t cell, std::int64_t end) {
      Splitter splitter(mesh, cell_faces);
      for (; cell < end; ++cell) use(cell, splitter, splitter.take(cell));
    });
  };

  Elements all{.first_of_cells = Buffer<std::uint32_t>(faces.cell_count + 1)};
  Buffer<std::uint32_t> middles(faces.cell_count), middle_points(faces.cell_count);
  all.first_of_cells[faces.cell_count] = 0;
  for_each_cell([&](std::size_t cell, Splitter&, const Splitter::Counts& counts) {
    all.first_of_cells[cell] = counts.elements;
    middles[cell] = counts.middles;
    middle_points[cell] = counts.middle_points;
  });
  const std::uint64_t count = exclusive_scan(all.first_of_cells);
  if (count > most_elements) fail("one rank has too many cells to advect in\n  Use more ranks.");
  all.elements = Buffer<Element>(count);
  all.middles = {Buffer<std::uint32_t>(exclusive_scan(middles) + 1),
                 Buffer<std::uint32_t>(exclusive_scan(middle_points))};
  all.middles.starts.span().back() = all.middles.items.size();

  Buffer<std::array<Side, 2>> sides(faces.count());
  parallel_for(std::ssize(sides), 1 << 16, [&](std::int64_t face, std::int64_t end) {
    std::fill(sides.data() + face, sides.data() + end, std::array<Side, 2>{});
  });
  for_each_cell([&](std::size_t cell, Splitter& splitter, const Splitter::Counts&) {
    splitter.emit({all.first_of_cells[cell], middles[cell], middle_points[cell]}, all,
                  sides.span());
  });
  parallel_for(
      std::ssize(faces.neighbours), 3 * cells_a_task, [&](std::int64_t face, std::int64_t end) {
        for (; face < end; ++face) {
          const auto [owner, neighbour] = sides[face];
          if (owner.element == Element::wall || neighbour.element == Element::wall) continue;
          for (int i = 0; i < sides_in_face(faces.points_of(face).size()); ++i) {
            all.elements[owner.element + i].links[owner.number] = neighbour.element + i;
            all.elements[neighbour.element + i].links[neighbour.number] = owner.element + i;
          }
        }
      });
  for (std::size_t face = faces.inner_count(); face < faces.count(); ++face)
    all.boundary.push_back(sides[face][0]);
  return all;
}

void fill_middles(const Incidence& middles, std::size_t points, std::size_t width, float* values) {
  parallel_for(std::ssize(middles.starts) - 1, cells_a_task,
               [&](std::int64_t middle, std::int64_t end) {
                 for (; middle < end; ++middle)
                   for (std::size_t component = 0; component < width; ++component) {
                     // In doubles, the order of the terms all but never shows.
                     double sum = 0;
                     for (const std::uint32_t point : middles[middle])
                       sum += values[point * width + component];
                     values[(points + middle) * width + component] =
                         static_cast<float>(sum / static_cast<double>(middles[middle].size()));
                   }
               });
}

}  // namespace weft::flow
