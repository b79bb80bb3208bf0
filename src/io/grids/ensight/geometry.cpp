#include "io/grids/ensight/geometry.h"

#include <unordered_map>

#include "core/error.h"
#include "io/grids/variables.h"
#include "io/volume/header_text.h"

namespace weft::grids {
namespace {

// vtkGhostType's flags.
constexpr std::uint8_t duplicate_cell = 1, hidden_point = 2;

std::optional<ElementBlock> block_named(std::string_view line) {
  constexpr std::tuple<std::string_view, CellType, int> types[]{
      {"point", CellType::vertex, 1},
      {"bar2", CellType::line, 2},
      {"bar3", CellType::line, 3},
      {"tria3", CellType::triangle, 3},
      {"tria6", CellType::triangle, 6},
      {"quad4", CellType::quad, 4},
      {"quad8", CellType::quad, 8},
      {"tetra4", CellType::tetrahedron, 4},
      {"tetra10", CellType::tetrahedron, 10},
      {"pyramid5", CellType::pyramid, 5},
      {"pyramid13", CellType::pyramid, 13},
      {"penta6", CellType::wedge, 6},
      {"penta15", CellType::wedge, 15},
      {"hexa8", CellType::hexahedron, 8},
      {"hexa20", CellType::hexahedron, 20},
      {"nsided", CellType::polygon, 0},
      {"nfaced", CellType::polyhedron, 0}};
  const std::string name(line.substr(0, line.find_first_of(" \t")));
  for (const auto& [known, type, nodes] : types)
    if (known == std::string_view(name).substr(name.starts_with("g_") ? 2 : 0))
      return ElementBlock{name, type, nodes};
  return std::nullopt;
}

struct Lengths {
  Buffer<std::int32_t> each;
  std::uint64_t sum = 0;
};

Lengths read_lengths(Records& records, std::uint64_t count) {
  Lengths lengths{records.read<std::int32_t>(count)};
  for (const std::int32_t length : lengths.each.span()) {
    if (length < 0) records.reject(fmt::format("an element has {} nodes or faces", length));
    lengths.sum += length;
  }
  return lengths;
}

/// EnSight 6 text has each id in the line of its node or element. Elsewhere the ids come first.
bool has_ids_in_lines(const EnsightGeometry& geometry) {
  return !geometry.gold && geometry.encoding.form == Encoding::text;
}

void scan_elements(Records& records, const EnsightGeometry& geometry, EnsightPart& part) {
  for (std::string next; !(next = records.peek()).empty() && !next.starts_with("part");) {
    const auto named = block_named(records.keywords());
    if (!named)
      records.reject(
          fmt::format("expected 'part' or a type of element, but found {}", excerpt(next)));
    ElementBlock block = *named;
    block.count = records.count();
    const bool in_lines = geometry.has_element_ids && has_ids_in_lines(geometry);
    if (geometry.has_element_ids && !in_lines) records.skip<std::int32_t>(block.count);
    block.place = records.place();
    std::uint64_t numbers = block.count;
    if (block.type == CellType::polyhedron) numbers = read_lengths(records, numbers).sum;
    numbers =
        block.nodes == 0 ? read_lengths(records, numbers).sum : numbers * (block.nodes + in_lines);
    records.skip<std::int32_t>(numbers);
    part.cell_count += block.count;
    part.blocks.push_back(std::move(block));
  }
}

void scan_lattice(Records& records, EnsightPart& part) {
  const std::string options = records.keywords();
  const auto has = [&](const char* option) { return options.find(option) != options.npos; };
  part.kind = has("rectilinear") ? EnsightPart::rectilinear
              : has("uniform")   ? EnsightPart::uniform
                                 : EnsightPart::curvilinear;
  for (std::int64_t& size : part.lattice) size = static_cast<std::int64_t>(records.count());
  if (has("range"))
    for (std::int64_t& size : part.lattice) {
      const auto ends = records.read<std::int32_t>(2);
      size = std::int64_t{ends[1]} - ends[0] + 1;
    }
  const auto [x, y, z] = part.lattice;
  if (std::min({x, y, z}) < 0 || static_cast<double>(x) * y * z > INT32_MAX)
    records.reject(fmt::format("a block cannot have {}x{}x{} nodes", x, y, z));
  const CellList cells = lattice_cells({}, part.lattice);
  part.point_count = cells.point_count;
  part.cell_count = cells.cell_count();

  part.coordinates = records.place();
  records.skip<float>(part.kind == EnsightPart::uniform       ? 6
                      : part.kind == EnsightPart::rectilinear ? x + y + z
                                                              : 3 * part.point_count);
  if (has("iblanked")) {
    part.blanking = records.place();
    records.skip<std::int32_t>(part.point_count);
  }
  if (has("with_ghost")) {
    records.expect("ghost_flags");
    part.ghost_flags = records.place();
    records.skip<std::int32_t>(part.cell_count);
  }
  if (records.accept("node_ids")) records.skip<std::int32_t>(part.point_count);
  if (records.accept("element_ids")) records.skip<std::int32_t>(part.cell_count);
}

struct SharedNodes {
  std::vector<std::int32_t> ids;
  Buffer<float> coordinates;  ///< Interleaved.
};

SharedNodes read_shared_nodes(Records& records, const EnsightGeometry& geometry) {
  records.go_to(geometry.shared_place);
  const std::size_t count = geometry.shared_nodes;
  if (!geometry.has_node_ids || !has_ids_in_lines(geometry))
    return {records.read<std::int32_t>(geometry.has_node_ids ? count : 0).to_vector(),
            records.read<float>(3 * count)};
  SharedNodes nodes;
  std::vector<float> coordinates;
  while (nodes.ids.size() < count) {
    nodes.ids.push_back(static_cast<std::int32_t>(records.count()));
    const auto point = records.read<float>(3);
    coordinates.insert(coordinates.end(), point.data(), point.data() + 3);
  }
  nodes.coordinates = to_buffer(coordinates);
  return nodes;
}

void add_block(Records& records, const ElementBlock& block, bool ids_in_lines, CellBuilder& cells) {
  records.go_to(block.place);
  if (block.nodes > 0) {
    const std::size_t each = block.nodes + ids_in_lines;
    auto nodes = records.read<std::int32_t>(block.count * each);
    // A line's middle node is listed between its ends.
    if (block.type == CellType::line && block.nodes == 3)
      for (std::size_t end = each; end <= nodes.size(); end += each)
        nodes[end - 2] = nodes[end - 1];
    if (ids_in_lines && !nodes.empty()) std::shift_left(nodes.data(), &nodes[0] + nodes.size(), 1);
    return cells.add_all(block.type, nodes.span(), each);
  }
  const bool solid = block.type == CellType::polyhedron;
  const Lengths faces = solid ? read_lengths(records, block.count) : Lengths{{}, block.count};
  const Lengths sizes = read_lengths(records, faces.sum);
  const auto polygons =
      NumberLists::of_lengths(records.read<std::int32_t>(sizes.sum), sizes.each.span(), {});
  for (std::size_t cell = 0, next = 0; cell < block.count; ++cell) {
    if (!solid) {
      cells.add(CellType::polygon, polygons[cell]);
      continue;
    }
    cells.begin_polyhedron(faces.each[cell]);
    for (int face = 0; face < faces.each[cell]; ++face) cells.add_face(polygons[next++]);
  }
}

Buffer<std::uint8_t> read_flags(Records& records, const std::optional<Records::Place>& place,
                                std::size_t count, std::uint8_t if_zero, std::uint8_t otherwise) {
  if (!place) return {};
  records.go_to(*place);
  const auto stored = records.read<std::int32_t>(count);
  Buffer<std::uint8_t> flags(count);
  for (std::size_t i = 0; i < count; ++i) flags[i] = stored[i] == 0 ? if_zero : otherwise;
  return flags;
}

}  // namespace

bool is_element_type(std::string_view word) { return block_named(word).has_value(); }

int read_part_number(Records& records, bool gold) {
  const std::string line = records.keywords();
  if (!line.starts_with("part"))
    records.reject(fmt::format("expected 'part', but found {}", excerpt(line)));
  if (gold) {
    records.choose_byte_order(0xFFFF);
    return static_cast<int>(records.count());
  }
  const auto number = number_in<int>(trimmed(std::string_view(line).substr(4)));
  if (!number) records.reject("the part has no number");
  return *number;
}

bool EnsightPart::is_surface() const {
  return kind == unstructured && std::ranges::all_of(blocks, [](const ElementBlock& block) {
           return dimension_of(block.type) < 3;
         });
}

EnsightGeometry::EnsightGeometry(Records& records, bool is_gold)
    : path(records.path()), gold(is_gold) {
  records.description();
  records.description();
  const auto id_mode = [&](std::string_view what) {
    const std::string line = records.peek();
    records.expect(what);
    return line.substr(line.find_last_of(" \t") + 1);
  };
  const std::string node_ids = id_mode("node id"), element_ids = id_mode("element id");
  has_node_ids = node_ids == "given" || node_ids == "ignore";
  has_element_ids = element_ids == "given" || element_ids == "ignore";
  if (records.accept("extents")) records.skip<float>(6);
  if (!gold) {
    records.expect("coordinates");
    records.choose_byte_order(records.size() / 12);
    encoding = records.encoding();
    shared_nodes = records.count();
    shared_place = records.place();
    names_nodes_by_id = node_ids == "given" && has_ids_in_lines(*this);
    read_shared_nodes(records, *this);
  }

  while (!records.peek().empty()) {
    EnsightPart part{read_part_number(records, gold), records.description()};
    if (part.name.empty()) part.name = fmt::format("part_{}", part.number);
    if (records.peek().starts_with("block")) {
      scan_lattice(records, part);
    } else {
      part.point_count = shared_nodes;
      if (gold && records.accept("coordinates")) {
        part.point_count = records.count();
        if (has_node_ids) records.skip<std::int32_t>(part.point_count);
        part.coordinates = records.place();
        records.skip<float>(3 * part.point_count);
      }
      scan_elements(records, *this, part);
    }
    parts.push_back(std::move(part));
  }
  encoding = records.encoding();
}

bool EnsightGeometry::ends_before_elements() const {
  if (parts.empty()) return true;
  const EnsightPart& last = parts.back();
  const bool is_empty = last.point_count == 0 && last.coordinates.offset > 0;
  return last.kind == EnsightPart::unstructured && last.blocks.empty() && !is_empty;
}

const EnsightPart* EnsightGeometry::part(int number) const {
  const auto found = std::ranges::find(parts, number, &EnsightPart::number);
  return found == parts.end() ? nullptr : &*found;
}

CellList EnsightGeometry::read_cells(Records& records, const EnsightPart& part) const {
  const std::string place = fmt::format("{}, part {},", records.path(), part.number);
  if (part.kind != EnsightPart::unstructured) {
    CellList cells = lattice_cells(place, part.lattice);
    cells.point_ghosts = read_flags(records, part.blanking, part.point_count, hidden_point, 0);
    cells.ghosts = read_flags(records, part.ghost_flags, part.cell_count, 0, duplicate_cell);
    return cells;
  }
  CellBuilder builder;
  std::vector<std::uint8_t> ghosts;
  for (const ElementBlock& block : part.blocks) {
    add_block(records, block, has_element_ids && has_ids_in_lines(*this), builder);
    ghosts.resize(builder.size(), block.name.starts_with("g_") ? duplicate_cell : 0);
  }
  CellList cells = std::move(builder).finish(place, part.point_count);
  if (std::ranges::count(ghosts, duplicate_cell) > 0) cells.ghosts = to_buffer(ghosts);
  if (names_nodes_by_id) {
    std::unordered_map<std::uint32_t, std::uint32_t> points;
    for (const std::int32_t id : read_shared_nodes(records, *this).ids)
      points.emplace(id - 1, points.size());
    for (std::uint32_t& point : cells.points.span()) {
      const auto found = points.find(point);
      point = found == points.end() ? UINT32_MAX : found->second;
    }
  }
  return cells;
}

Field EnsightGeometry::read_points(Records& records, const EnsightPart& part) const {
  if (!gold && part.kind == EnsightPart::unstructured) {
    const SharedNodes nodes = read_shared_nodes(records, *this);
    return {{"points", Association::point, 3},
            {Device::scalar, std::as_bytes(nodes.coordinates.span())}};
  }
  if (part.point_count == 0) return new_points(0, ValueType::float32);
  records.go_to(part.coordinates);
  if (part.kind == EnsightPart::unstructured || part.kind == EnsightPart::curvilinear) {
    Field points = new_points(part.point_count, ValueType::float32);
    for (int axis = 0; axis < 3; ++axis)
      set_component<float>(points, axis, records.read<float>(part.point_count).span());
    return points;
  }
  const bool uniform = part.kind == EnsightPart::uniform;
  const auto origin_and_steps = records.read<float>(uniform ? 6 : 0);
  std::array<std::vector<double>, 3> axes;
  for (int axis = 0; axis < 3; ++axis) {
    const auto listed = records.read<float>(uniform ? 0 : part.lattice[axis]);
    for (std::int64_t i = 0; i < part.lattice[axis]; ++i)
      axes[axis].push_back(uniform ? origin_and_steps[axis] +
                                         static_cast<double>(i) * origin_and_steps[3 + axis]
                                   : listed[i]);
  }
  return points_along(axes);
}

}  // namespace weft::grids
