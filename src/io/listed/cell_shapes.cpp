#include "io/listed/cell_shapes.h"

#include <vector>

#include "core/error.h"
#include "io/mesh/arrays.h"

namespace weft::listed {
namespace {

constexpr std::array<Shape, 256> make_shapes() {
  std::array<Shape, 256> all{};
  // The others are the quadratic, cubic, higher-order, Lagrange and Bezier forms.
  const auto add = [&](int linear, Shape shape, std::initializer_list<int> others = {}) {
    all[linear] = shape;
    shape.higher_order = true;
    for (const int type : others) all[type] = shape;
  };
  add(0, {Shape::empty});
  add(1, {Shape::dots, 1});
  add(2, {Shape::dots});
  add(3, {Shape::line, 2}, {21, 35, 60, 68, 75});
  add(4, {Shape::line});
  add(5, {Shape::polygon, 3}, {22, 34, 61, 69, 76});
  add(6, {Shape::strip});
  add(7, {Shape::polygon}, {36});
  add(8, {Shape::pixel, 4});
  add(9, {Shape::polygon, 4}, {23, 28, 30, 62, 70, 77});
  add(10, pyramid(3), {24, 64, 71, 78});
  add(11, solid_between(4, {0, 1, 3, 2}, {4, 5, 7, 6}));
  add(12, prism(4), {25, 29, 33, 67, 72, 79});
  add(13, prism(3), {26, 31, 32, 65, 73, 80});
  add(14, pyramid(4), {27, 37, 66, 74, 81});
  add(15, prism(5));
  add(16, prism(6));
  add(42, {Shape::polyhedron});
  return all;
}

bool faces_add_up(Points entry) {
  if (entry.empty()) return false;
  std::size_t at = 1, faces = 0;
  for (; at < entry.size(); ++faces) at += std::size_t{1} + entry[at];
  return at == entry.size() && faces == entry[0];
}

void check_cell(const CellList& cells, std::size_t cell) {
  if (cells.starts[cell] > cells.starts[cell + 1] || cells.starts[cell + 1] > cells.points.size())
    fail("{} is damaged: the offsets of its cells do not rise to their {} points, at cell {}",
         cells.path, cells.points.size(), cell);
  const int type = cells.types[cell];
  const Shape& shape = shapes[type];
  const Points entry = entry_of(cells, cell);
  if (shape.kind == Shape::unknown)
    fail("cannot read {}: cell {} has the type {}, which weft does not know", cells.path, cell,
         type);
  if (shape.kind == Shape::polyhedron && !faces_add_up(entry))
    fail("{} is damaged: the faces of the polyhedron that is cell {} do not add up", cells.path,
         cell);
  if (shape.corners > 0 &&
      (shape.higher_order ? entry.size() < shape.corners : entry.size() != shape.corners))
    fail("{} is damaged: cell {} has {} points, but its type {} has {} corners", cells.path, cell,
         entry.size(), type, shape.corners);
  std::size_t needed = 0;
  for_each_corner(cells, cell, [&](std::size_t point) { needed = std::max(needed, point + 1); });
  if (needed > cells.point_count)
    fail("{} is damaged: cell {} uses a point that is not among its {}", cells.path, cell,
         cells.point_count);
}

}  // namespace

constexpr std::array<Shape, 256> shapes = make_shapes();

void check_cells(const CellList& cells) {
  const std::size_t count = cells.types.size();
  if (count > 0 && cells.starts.size() != count + 1)
    fail("{} is damaged: it has {} cell types, but {} offsets", cells.path, count,
         cells.starts.size());
  for_each_index(count, [&](std::size_t cell) { check_cell(cells, cell); });
}

Points without_collapsed_edges(Points polygon) {
  thread_local std::vector<std::uint32_t> left;
  left.assign(polygon.begin(), polygon.end());
  left.erase(std::unique(left.begin(), left.end()), left.end());
  if (!left.empty() && left.front() == left.back()) left.pop_back();
  return may_be_collapsed(left) ? Points() : Points(left);
}

}  // namespace weft::listed
