#include "io/grids/cgns/elements.h"

#include <algorithm>

#include "core/error.h"

namespace weft::grids {
namespace {

constexpr int mixed_type = 20, polygon_type = 22, polyhedron_type = 23;

struct PlainType {
  CellType shape = CellType::empty;
  int nodes = 0;
};

/// By its number in ElementType_t. It has no nodes if that is not a plain type.
PlainType plain_type(int number) {
  constexpr CellType v = CellType::vertex, l = CellType::line, t = CellType::triangle,
                     q = CellType::quad, T = CellType::tetrahedron, P = CellType::pyramid,
                     W = CellType::wedge, H = CellType::hexahedron;
  static constexpr PlainType types[]{
      {},      {},      {v, 1},  {l, 2},  {l, 3},  {t, 3},  {t, 6},  {q, 4},  {q, 8},  {q, 9},
      {T, 4},  {T, 10}, {P, 5},  {P, 14}, {W, 6},  {W, 15}, {W, 18}, {H, 8},  {H, 20}, {H, 27},
      {},      {P, 13}, {},      {},      {l, 4},  {t, 9},  {t, 10}, {q, 12}, {q, 16}, {T, 16},
      {T, 20}, {P, 21}, {P, 29}, {P, 30}, {W, 24}, {W, 38}, {W, 40}, {H, 32}, {H, 56}, {H, 64},
      {l, 5},  {t, 12}, {t, 15}, {q, 16}, {q, 25}, {T, 22}, {T, 34}, {T, 35}, {P, 29}, {P, 50},
      {P, 55}, {W, 33}, {W, 66}, {W, 75}, {H, 44}, {H, 98}, {H, 125}};
  return number >= 0 && number < std::ssize(types) ? types[number] : PlainType{};
}

/// For elements that each start with their type or their length.
std::vector<std::uint64_t> find_starts(Numbers numbers, bool typed, const CgnsNode& node) {
  std::vector<std::uint64_t> starts{0};
  for (std::size_t at = 0; at < numbers.size(); starts.push_back(at)) {
    const int length = typed ? plain_type(numbers[at]).nodes : numbers[at];
    if (length <= 0 || static_cast<std::size_t>(length) >= numbers.size() - at)
      node.reject(fmt::format("entry {} is {}, which is no {} that fits", at, numbers[at],
                              typed ? "type of element" : "length"));
    at += length + 1;
  }
  return starts;
}

}  // namespace

bool is_boundary_section(const CgnsNode& section, int cell_dimensions) {
  const PlainType type = plain_type(section.integers(2)[0]);
  return type.nodes > 0 && dimension_of(type.shape) == cell_dimensions - 1;
}

CgnsElements::Element CgnsElements::Section::operator[](std::size_t index) const {
  if (type == polygon_type || type == polyhedron_type)
    return {type == polygon_type ? CellType::polygon : CellType::polyhedron,
            lists[index].subspan(with_lengths)};
  const bool typed = type == mixed_type;
  const auto [shape, nodes] = plain_type(typed ? lists[index][0] : type);
  const std::size_t start = typed ? lists.starts[index] + 1 : index * nodes;
  return {shape, lists.numbers.span().subspan(start, corners_of(shape))};
}

CgnsElements::Section CgnsElements::read_section(const CgnsNode& node) {
  const std::vector<std::int32_t> range = node["ElementRange"].integers(2);
  Section section{range[0], std::int64_t{range[1]} - range[0] + 1, node.integers(2)[0]};
  if (section.count == 0) return section;
  const CgnsNode connectivity = node["ElementConnectivity"];
  NumberLists& lists = section.lists;
  lists.numbers = connectivity.numbers<std::int32_t>();
  const std::size_t size = lists.numbers.size();

  if (const int nodes = plain_type(section.type).nodes; nodes > 0) {
    if (std::cmp_not_equal(size, section.count * nodes))
      connectivity.reject(
          fmt::format("it has {} values, but {} are needed", size, section.count * nodes));
    return section;
  }
  const bool typed = section.type == mixed_type;
  if (!typed && section.type != polygon_type && section.type != polyhedron_type)
    node.reject(fmt::format("weft does not know the element type {}", section.type));
  if (const auto offsets = node.find("ElementStartOffset"); offsets && !typed) {
    const auto starts = offsets->numbers<std::int32_t>();
    lists.starts.assign(starts.data(), starts.data() + starts.size());
    if (starts.empty() || !std::ranges::is_sorted(lists.starts) || lists.starts.back() > size)
      offsets->reject(fmt::format("the offsets do not rise to {}", size));
  } else {
    lists.starts = find_starts(lists.numbers.span(), typed, connectivity);
    section.with_lengths = !typed;
  }
  if (std::cmp_not_equal(lists.size(), section.count))
    node.reject(fmt::format("it lists {} elements, not {}", lists.size(), section.count));
  return section;
}

/// Some solvers give only polygons, each with the cells on its two sides.
void CgnsElements::add_cells_of_parents(const std::vector<CgnsNode>& nodes) {
  std::vector<std::pair<std::int32_t, std::int32_t>> cells_and_faces;
  std::int64_t after = 1;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Section& section = sections_[i];
    after = std::max(after, section.first + section.count);
    const auto parents = nodes[i].find("ParentElements");
    if (!parents) continue;
    const std::vector<std::int32_t> cells = parents->integers(2 * section.count);
    for (std::size_t at = 0; at < cells.size(); ++at)
      if (cells[at] > 0)
        cells_and_faces.emplace_back(cells[at], section.first + at % section.count);
  }
  std::ranges::sort(cells_and_faces);
  NumberLists lists{Buffer<std::int32_t>(cells_and_faces.size())};
  for (std::size_t at = 0; at < cells_and_faces.size(); ++at) {
    lists.numbers[at] = cells_and_faces[at].second;
    if (at + 1 == cells_and_faces.size() ||
        cells_and_faces[at + 1].first != cells_and_faces[at].first)
      lists.starts.push_back(at + 1);
  }
  if (lists.size() > 0) cell_dimensions_ = 3;
  sections_.push_back({after, std::ssize(lists), polyhedron_type, std::move(lists)});
}

CgnsElements::CgnsElements(const CgnsNode& zone, int cell_dimensions) : zone_(zone) {
  const std::vector<CgnsNode> nodes = zone.children("Elements_t");
  sections_.reserve(nodes.size());
  for (const CgnsNode& node : nodes) sections_.push_back(read_section(node));
  for_each([&](const Element& element) {
    cell_dimensions_ = std::max(cell_dimensions_, dimension_of(element.type));
  });
  if (cell_dimensions_ == 2 && cell_dimensions == 3) add_cells_of_parents(nodes);
  std::erase_if(sections_, [](const Section& section) { return section.count == 0; });
  std::ranges::stable_sort(sections_, {}, &Section::first);
}

CgnsElements::Element CgnsElements::operator[](std::int64_t number) const {
  const auto after = std::ranges::upper_bound(sections_, number, {}, &Section::first);
  if (after == sections_.begin() || number >= after[-1].first + after[-1].count)
    zone_.reject(fmt::format("element {} is used, but no section has it", number));
  return after[-1][number - after[-1].first];
}

void CgnsElements::for_each(const std::function<void(const Element&)>& use) const {
  for (const Section& section : sections_)
    for (std::int64_t index = 0; index < section.count; ++index) use(section[index]);
}

CellList CgnsElements::cells(std::size_t point_count) const {
  CellBuilder cells;
  for_each([&](const Element& element) {
    if (dimension_of(element.type) < cell_dimensions_) return;
    if (element.type != CellType::polyhedron) return cells.add(element.type, element.nodes);
    cells.begin_polyhedron(element.nodes.size());
    for (const std::int64_t number : element.nodes) {
      const Element face = (*this)[std::abs(number)];
      if (dimension_of(face.type) != 2)
        zone_.reject(fmt::format("element {} is used as a face, but is none", std::abs(number)));
      cells.add_face(face.nodes);
    }
  });
  return std::move(cells).finish(zone_.place(), point_count);
}

}  // namespace weft::grids
