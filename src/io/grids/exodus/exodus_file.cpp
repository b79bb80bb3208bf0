#include "io/grids/exodus/exodus_file.h"

#include <cmath>

#include "core/error.h"
#include "core/names.h"
#include "io/grids/exodus/sides.h"
#include "io/volume/header_text.h"

namespace weft::grids {
namespace {

std::string numbered(const char* name, std::size_t number) { return name + std::to_string(number); }

/// Only the first three letters of a type's name count.
std::optional<CellType> cell_type(std::string_view name, std::size_t nodes) {
  constexpr std::pair<std::string_view, CellType> types[]{
      {"hex", CellType::hexahedron}, {"tet", CellType::tetrahedron}, {"wed", CellType::wedge},
      {"pyr", CellType::pyramid},    {"qua", CellType::quad},        {"tri", CellType::triangle},
      {"bar", CellType::line},       {"bea", CellType::line},        {"tru", CellType::line},
      {"rod", CellType::line},       {"edg", CellType::line},        {"str", CellType::line},
      {"spr", CellType::line},       {"sph", CellType::vertex},      {"cir", CellType::vertex},
      {"par", CellType::vertex},     {"nod", CellType::vertex},      {"poi", CellType::vertex},
      {"sup", CellType::empty},      {"nul", CellType::empty}};
  if (name.starts_with("she"))
    return nodes == 2                               ? CellType::line
           : nodes == 3 || nodes == 6 || nodes == 7 ? CellType::triangle
                                                    : CellType::quad;
  for (const auto& [start, type] : types)
    if (name.starts_with(start)) return type;
  return std::nullopt;
}

}  // namespace

ExodusFile::ExodusFile(std::string path)
    : file_(std::move(path)),
      dimensions_(static_cast<int>(file_.dimension("num_dim"))),
      node_count_(file_.dimension("num_nodes")) {
  if (dimensions_ < 1 || dimensions_ > 3)
    fail("{} is a netCDF file, but not Exodus II: its num_dim is not 1, 2 or 3", file_.path());
  for (const std::string& name : set_names("eb", "num_el_blk", "block_")) {
    const std::size_t number = blocks_.size() + 1;
    blocks_.push_back(
        {name, number, cell_count_, file_.dimension(numbered("num_el_in_blk", number))});
    cell_count_ += blocks_.back().count;
  }
}

std::vector<std::string> ExodusFile::set_names(const std::string& kind, const char* dimension,
                                               const char* unnamed) const {
  const std::size_t count = file_.dimension(dimension);
  if (count == 0) return {};
  const auto ids = file_.read_exactly<double>(count, kind + "_prop1");
  std::vector<std::string> names = file_.names(kind + "_names");
  names.resize(count);
  for (std::size_t i = 0; i < count; ++i)
    if (names[i].empty()) names[i] = fmt::format("{}{:.0f}", unnamed, ids[i]);
  return names;
}

std::vector<std::string> ExodusFile::side_set_names() const {
  return set_names("ss", "num_side_sets", "surface_");
}

std::vector<double> ExodusFile::times() const {
  if (!file_.has("time_whole")) return {};
  return file_.read<double>("time_whole").to_vector();
}

std::vector<JoinedField> ExodusFile::fields(Association association) const {
  if (file_.dimension("time_step") == 0) return {};
  const char* table = association == Association::point ? "name_nod_var" : "name_elem_var";
  return join_components(file_.names(table), association, dimensions_);
}

std::optional<JoinedField> ExodusFile::displacements() const {
  for (const JoinedField& field : fields(Association::point))
    if (field.info.components == 3 && lower_case(field.info.name).starts_with("dis")) return field;
  return std::nullopt;
}

CellHeader ExodusFile::names() const {
  CellHeader header{"Exodus II"};
  for (const Association association : {Association::point, Association::cell})
    for (const JoinedField& field : fields(association)) add_field(header.fields, field.info);
  for (const Block& block : blocks_) add_name(header.zones, block.name);
  for (const std::string& name : side_set_names()) add_patch(header.patches, {name});
  return header;
}

std::string ExodusFile::element_type(const Block& block) const {
  if (file_.has(numbered("facconn", block.number)) && !file_.has(numbered("connect", block.number)))
    return "nfaced";
  return lower_case(file_.attribute(numbered("connect", block.number), "elem_type"));
}

NumberLists ExodusFile::read_lists(const std::string& numbers, const std::string& lengths) const {
  auto all = file_.read<std::int32_t>(numbers);
  const std::vector<std::size_t> shape = file_.shape(numbers);
  const auto sizes = shape.size() == 2 && !all.empty()
                         ? std::vector<std::int32_t>(shape[0], static_cast<int>(shape[1]))
                         : file_.read<std::int32_t>(lengths).to_vector();
  return NumberLists::of_lengths(std::move(all), sizes, file_.place(numbers));
}

void ExodusFile::add_polyhedra(const Block& block, CellBuilder& cells) const {
  // Faces are numbered through all face blocks.
  std::vector<NumberLists> face_blocks;
  for (std::size_t i = 1, count = file_.dimension("num_fa_blk"); i <= count; ++i)
    if (file_.has(numbered("fbconn", i)))
      face_blocks.push_back(read_lists(numbered("fbconn", i), numbered("fbepecnt", i)));
  const std::string variable = numbered("facconn", block.number);
  const auto nodes_of = [&](std::int64_t face) {
    std::size_t index = face - 1;
    for (const NumberLists& faces : face_blocks) {
      if (index < faces.size()) return faces[index];
      index -= faces.size();
    }
    fail("{}: there is no face {}", file_.place(variable), face);
  };
  const NumberLists faces_of = read_lists(variable, numbered("ebepecnt", block.number));
  for (std::size_t cell = 0; cell < faces_of.size(); ++cell) {
    cells.begin_polyhedron(faces_of[cell].size());
    for (const std::int32_t face : faces_of[cell]) cells.add_face(nodes_of(face));
  }
}

CellList ExodusFile::cells() const {
  CellBuilder cells;
  for (const Block& block : blocks_) {
    if (block.count == 0) continue;
    const std::string name = element_type(block), variable = numbered("connect", block.number);
    if (name == "nfaced") {
      add_polyhedra(block, cells);
    } else if (name == "nsided") {
      const NumberLists polygons = read_lists(variable, numbered("ebepecnt", block.number));
      for (std::size_t i = 0; i < polygons.size(); ++i) cells.add(CellType::polygon, polygons[i]);
    } else {
      const std::size_t nodes = file_.shape(variable).back();
      const auto type = cell_type(name, nodes);
      if (!type || nodes < std::max<std::size_t>(corners_of(*type), 1))
        fail("{}: weft does not know the element {} with {} nodes", file_.place(variable),
             excerpt(name), nodes);
      cells.add_all(*type, file_.read<std::int32_t>(variable).span(), nodes);
    }
    if (cells.size() != block.first + block.count)
      fail("{}: it does not list the {} elements of its block", file_.place(variable), block.count);
  }
  return std::move(cells).finish(file_.path(), node_count_);
}

template <class T>
Buffer<T> ExodusFile::nodal_values(std::size_t variable, std::size_t step) const {
  if (file_.has("vals_nod_var"))
    return file_.read_exactly<T>(node_count_, "vals_nod_var", {step, variable});
  return file_.read_exactly<T>(node_count_, numbered("vals_nod_var", variable + 1), {step});
}

Field ExodusFile::points(std::size_t step) const {
  Field points{{"points", Association::point, 3, ValueType::float64}};
  if (node_count_ == 0) return points;
  const auto moved = displacements();
  for (std::size_t axis = 0; axis < static_cast<std::size_t>(dimensions_); ++axis) {
    auto values = file_.has("coord")
                      ? file_.read_exactly<double>(node_count_, "coord", {axis})
                      : file_.read_exactly<double>(node_count_, std::string("coord") + "xyz"[axis]);
    if (moved && axis < moved->variables.size()) {
      const auto by = nodal_values<double>(moved->variables[axis], step);
      for (std::size_t i = 0; i < node_count_; ++i) values[i] += by[i];
    }
    if (axis == 0) points = new_points(node_count_, ValueType::float64);
    set_component<double>(points, axis, values.span());
  }
  return points;
}

Field ExodusFile::field(const FieldInfo& info, std::size_t step) const {
  const std::vector<JoinedField> all = fields(info.association);
  const auto found =
      std::ranges::find_if(all, [&](const JoinedField& own) { return same_field(own.info, info); });
  if (found == all.end() || node_count_ == 0) return {info};
  const bool nodal = info.association == Association::point;
  Field field = filled_field(info, nodal ? node_count_ : cell_count_, 0);
  for (int component = 0; const std::size_t variable : found->variables) {
    if (nodal) {
      set_component<float>(field, component++, nodal_values<float>(variable, step).span());
      continue;
    }
    for (const Block& block : blocks_) {
      // What the truth table rules out is not stored.
      const std::string name = fmt::format("vals_elem_var{}eb{}", variable + 1, block.number);
      const auto values = file_.has(name) ? file_.read_exactly<float>(block.count, name, {step})
                                          : to_buffer(std::vector<float>(block.count, NAN));
      set_component<float>(field, component, values.span(), block.first);
    }
    ++component;
  }
  return field;
}

std::vector<bool> ExodusFile::cells_in(const std::string& name) const {
  std::vector<bool> inside;
  for (const Block& block : blocks_) inside.insert(inside.end(), block.count, block.name == name);
  return inside;
}

std::vector<std::uint32_t> ExodusFile::cells_of_sides() const {
  std::vector<std::uint32_t> cells;
  for (std::size_t set = 1, count = side_set_names().size(); set <= count; ++set) {
    const std::string variable = numbered("elem_ss", set);
    if (!file_.has(variable)) continue;
    for (const auto elements = file_.read<std::int32_t>(variable);
         const std::int32_t element : elements.span()) {
      if (element < 1 || static_cast<std::size_t>(element) > cell_count_)
        fail("{}: there is no element {}", file_.place(variable), element);
      cells.push_back(element - 1);
    }
  }
  return cells;
}

CellList ExodusFile::sides(const std::vector<PatchInfo>& patches) const {
  const CellList elements = cells();
  std::vector<bool> is_shell;
  for (const Block& block : blocks_) {
    const std::string type = block.count > 0 && dimensions_ == 3 ? element_type(block) : "";
    is_shell.insert(is_shell.end(), block.count,
                    type.starts_with("she") || type.starts_with("tri"));
  }
  const std::vector<std::uint32_t> owners = cells_of_sides();
  CellBuilder sides;
  for (std::size_t set = 0; const std::string& name : side_set_names()) {
    const std::string listed = numbered("elem_ss", ++set), variable = numbered("side_ss", set);
    if (!file_.has(listed)) continue;
    for (const auto numbers = file_.read_exactly<std::int32_t>(file_.count(listed), variable);
         const std::int32_t side : numbers.span()) {
      const std::uint32_t cell = owners[sides.size()];
      const auto nodes = nodes_of_side(elements, cell, is_shell[cell], side);
      if (nodes.empty())
        fail("{}: element {} has no side {}", file_.place(variable), cell + 1, side);
      sides.add_side(nodes);
    }
    const auto patch = std::ranges::find(patches, name, &PatchInfo::name);
    sides.end_patch(patch == patches.end() ? FaceRun::unnamed : patch - patches.begin());
  }
  return std::move(sides).finish(file_.path(), node_count_);
}

}  // namespace weft::grids
