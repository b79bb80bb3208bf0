#include "io/grids/cell_builder.h"

#include <algorithm>

#include "core/error.h"

namespace weft::grids {

std::size_t corners_of(CellType type) {
  switch (type) {
    case CellType::vertex: return 1;
    case CellType::line: return 2;
    case CellType::triangle: return 3;
    case CellType::quad:
    case CellType::tetrahedron: return 4;
    case CellType::pyramid: return 5;
    case CellType::wedge: return 6;
    case CellType::hexahedron: return 8;
    default: return 0;
  }
}

int dimension_of(CellType type) {
  return (type >= CellType::line) + (type >= CellType::triangle) + (type >= CellType::tetrahedron);
}

NumberLists NumberLists::of_lengths(Buffer<std::int32_t> numbers, Numbers lengths,
                                    const std::string& place) {
  NumberLists lists{std::move(numbers)};
  lists.starts.reserve(lengths.size() + 1);
  for (const std::int32_t length : lengths) {
    if (length < 0) fail("{}: an element has {} nodes or faces", place, length);
    lists.starts.push_back(lists.starts.back() + length);
  }
  if (lists.starts.back() != lists.numbers.size())
    fail("{}: the elements' sizes add up to {}, but {} numbers are listed", place,
         lists.starts.back(), lists.numbers.size());
  return lists;
}

void CellBuilder::begin(CellType type) {
  types_.push_back(static_cast<std::uint8_t>(type));
  starts_.push_back(points_.size());
}

void CellBuilder::append(Numbers nodes) {
  // What is below 1 wraps round, and is refused with the other indices that are too large.
  for (const std::int32_t node : nodes) points_.push_back(static_cast<std::uint32_t>(node) - 1);
}

void CellBuilder::add(CellType type, Numbers nodes) {
  begin(type);
  append(type == CellType::polygon ? nodes : nodes.first(std::min(corners_of(type), nodes.size())));
}

void CellBuilder::add_all(CellType type, Numbers nodes, std::size_t nodes_each) {
  const std::size_t needed = points_.size() + nodes.size() / nodes_each * corners_of(type);
  if (needed > 2 * points_.capacity()) points_.reserve(needed);
  for (std::size_t at = 0; at + nodes_each <= nodes.size(); at += nodes_each)
    add(type, nodes.subspan(at, nodes_each));
}

void CellBuilder::begin_polyhedron(std::size_t faces) {
  begin(CellType::polyhedron);
  points_.push_back(faces);
}

void CellBuilder::add_face(Numbers nodes) {
  points_.push_back(nodes.size());
  append(nodes);
}

void CellBuilder::add_side(Numbers nodes) {
  constexpr CellType small[]{CellType::empty, CellType::vertex, CellType::line};
  add(nodes.size() < 3 ? small[nodes.size()] : CellType::polygon, nodes);
}

CellList CellBuilder::finish(std::string path, std::size_t point_count) && {
  starts_.push_back(points_.size());
  CellList cells{std::move(path), point_count};
  cells.types = to_buffer(std::exchange(types_, {}));
  cells.starts = to_buffer(std::exchange(starts_, {}));
  cells.points = to_buffer(std::exchange(points_, {}));
  cells.patches = to_buffer(patches_);
  return cells;
}

}  // namespace weft::grids
