// VTK's polygonal data as a MeshFile.

#include <algorithm>

#include "core/error.h"
#include "core/names.h"
#include "io/mesh/arrays.h"
#include "io/vtk/whole_arrays.h"

namespace weft {
namespace {

CornerLists join_cells(InputFile& file, const VtkDataSet& data, std::size_t kind) {
  std::vector<CornerLists> parts;
  std::size_t corners = 0, cells = 0;
  for (const VtkPiece& piece : data.pieces) {
    const CornerLists& part = parts.emplace_back(read_corner_lists(file, piece.cells[kind]));
    corners += part.ends.empty() ? 0 : part.ends.span().back();
    cells += part.ends.size();
  }
  if (parts.size() == 1 && parts[0].corners.size() == corners) return std::move(parts[0]);

  check_mesh_size(file.path(), corners);
  CornerLists all{Buffer<std::uint32_t>(corners), Buffer<std::uint32_t>(cells)};
  std::uint32_t first_point = 0, first_corner = 0;
  std::uint32_t* next_end = all.ends.data();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const CornerLists part = std::move(parts[i]);
    const std::uint64_t points = data.pieces[i].point_count();
    const std::uint32_t used = part.ends.empty() ? 0 : part.ends.span().back();
    for_each_index(used, [&](std::size_t at) {
      all.corners[first_corner + at] =
          part.corners[at] < points ? part.corners[at] + first_point : UINT32_MAX;
    });
    for (const std::uint32_t end : part.ends.span()) *next_end++ = first_corner + end;
    first_point += points;
    first_corner += used;
  }
  return all;
}

Field read_coordinates(InputFile& file, const VtkDataSet& data) {
  std::uint64_t points = 0;
  ValueType type = ValueType::float32;
  for (const VtkPiece& piece : data.pieces) {
    points += piece.point_count();
    check_mesh_size(file.path(), points);
    if (piece.points.info.type != ValueType::float32) type = ValueType::float64;
  }
  Field coordinates = make_coordinates(type, points);
  std::uint64_t first = 0;
  for (const VtkPiece& piece : data.pieces) {
    if (type == ValueType::float32)
      read_as(file, piece.points, coordinates.as<float>() + first);
    else
      read_as(file, piece.points, coordinates.as<double>() + first);
    first += piece.points.count;
  }
  return coordinates;
}

Field read_field(InputFile& file, const VtkDataSet& data, const FieldInfo& info) {
  const auto has_elements = [&](const VtkPiece& piece) {
    return piece.count(info.association) > 0;
  };
  std::size_t elements = 0;
  for (const VtkPiece& piece : data.pieces)
    if (has_elements(piece)) elements += piece.values_of(info, file.path()).count / info.components;
  Field field = make_field(info, elements);
  std::byte* out = field.values.data();
  for (const VtkPiece& piece : data.pieces) {
    if (!has_elements(piece)) continue;
    const StoredValues& values = piece.values_of(info, file.path());
    read_bytes(file, values, out);
    out += values.count * size_of(info.type);
  }
  return field;
}

/// The file has its cells piece by piece; the mesh has them kind by kind.
std::vector<std::uint32_t> cells_by_kind(const VtkDataSet& data) {
  std::array<std::vector<std::uint32_t>, 4> kinds;
  std::uint32_t cell = 0;
  for (const VtkPiece& piece : data.pieces)
    for (std::size_t kind = 0; kind < kinds.size(); ++kind)
      for (std::uint64_t i = 0; i < piece.cells[kind].count; ++i) kinds[kind].push_back(cell++);
  for (std::size_t kind = 1; kind < kinds.size(); ++kind)
    kinds[0].insert(kinds[0].end(), kinds[kind].begin(), kinds[kind].end());
  return std::move(kinds[0]);
}

/// VTK draws active scalars of three or four bytes as they are. Scripts often just name them.
bool holds_colors(const FieldInfo& info, StoredField::Role role) {
  if (info.type != ValueType::uint8 || (info.components != 3 && info.components != 4)) return false;
  const std::string name = lower_case(info.name);
  return role == StoredField::scalars || name.starts_with("rgb") || name.starts_with("colo");
}

Buffer<Rgba8> colors_in(const Field& field) {
  Buffer<Rgba8> colors(field.elements());
  for_each_index(colors.size(), [&](std::size_t i) {
    const std::uint8_t* channels = field.as<std::uint8_t>() + i * field.info.components;
    colors[i] = {channels[0], channels[1], channels[2], 255};
  });
  return colors;
}

void add_field(Field field, StoredField::Role role, PolygonMesh& mesh) {
  const bool on_points = field.info.association == Association::point;
  if (holds_colors(field.info, role) && mesh.vertex_colors.empty() && mesh.cell_colors.empty())
    (on_points ? mesh.vertex_colors : mesh.cell_colors) = colors_in(field);
  if (role == StoredField::normals && on_points && field.info.components == 3) {
    mesh.normals = Buffer<Vec3f>(field.elements());
    convert_values(field.info.type, field.values.span(),
                   reinterpret_cast<float*>(mesh.normals.data()));
  }
  mesh.fields.push_back(std::move(field));
}

}  // namespace

MeshFile read_poly_data(InputFile& file, const VtkDataSet& poly_data) {
  PolygonMesh mesh{file.path(), poly_data.format, read_coordinates(file, poly_data)};
  mesh.dots = join_cells(file, poly_data, 0);
  mesh.polylines = join_cells(file, poly_data, 1);
  mesh.polygons = join_cells(file, poly_data, 2);
  mesh.strips = join_cells(file, poly_data, 3);
  check_mesh_size(file.path(), mesh.cell_count());
  const bool reorder = poly_data.pieces.size() > 1;
  const auto order = reorder ? cells_by_kind(poly_data) : std::vector<std::uint32_t>();
  for (const StoredField& stored : poly_data.fields()) {
    Field field = read_field(file, poly_data, stored.values.info);
    if (reorder && field.info.association == Association::cell) select_items(field, order);
    add_field(std::move(field), stored.role, mesh);
  }
  return to_mesh_file(std::move(mesh));
}

}  // namespace weft
