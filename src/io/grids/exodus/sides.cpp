#include "io/grids/exodus/sides.h"

#include <algorithm>

namespace weft::grids {
namespace {

/// The corners of each side of a solid, as digits from 1.
std::span<const std::string_view> sides_of(CellType type) {
  static constexpr std::string_view tetrahedron[]{"124", "234", "143", "132"};
  static constexpr std::string_view pyramid[]{"125", "235", "345", "154", "1432"};
  static constexpr std::string_view wedge[]{"1254", "2365", "1463", "132", "456"};
  static constexpr std::string_view hexahedron[]{"1265", "2376", "3487", "1584", "1432", "5678"};
  switch (type) {
    case CellType::tetrahedron: return tetrahedron;
    case CellType::pyramid: return pyramid;
    case CellType::wedge: return wedge;
    case CellType::hexahedron: return hexahedron;
    default: return {};
  }
}

}  // namespace

std::vector<std::int32_t> nodes_of_side(const CellList& cells, std::size_t cell, bool is_shell,
                                        int side) {
  if (side < 1) return {};
  const auto type = CellType(cells.types[cell]);
  const auto entry = entry_of(cells, cell);
  std::size_t index = side - 1;
  std::vector<std::int32_t> nodes;
  const auto add = [&](std::uint32_t point) { nodes.push_back(static_cast<int>(point + 1)); };

  if (type == CellType::polyhedron) {
    if (index >= entry[0]) return {};
    std::size_t at = 1;
    for (; index > 0; --index) at += entry[at] + 1;
    std::ranges::for_each(entry.subspan(at + 1, entry[at]), add);
  } else if (dimension_of(type) == 3) {
    if (index >= sides_of(type).size()) return {};
    for (const char corner : sides_of(type)[index]) add(entry[corner - '1']);
  } else if (dimension_of(type) < 2 || (is_shell && side <= 2)) {
    std::ranges::for_each(entry, add);
    if (side == 2) std::ranges::reverse(nodes);
  } else {
    if (is_shell) index -= 2;
    if (index >= entry.size()) return {};
    add(entry[index]);
    add(entry[(index + 1) % entry.size()]);
  }
  return nodes;
}

}  // namespace weft::grids
