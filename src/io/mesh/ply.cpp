#include <limits>
#include <optional>

#include "core/error.h"
#include "io/mesh/mesh_readers.h"
#include "io/mesh/ply_elements.h"
#include "io/mesh/polygon_mesh.h"
#include "io/mesh/text_cursor.h"
#include "io/mesh/texture_file.h"

namespace weft {
namespace {

using Names = std::initializer_list<std::string_view>;
using Columns = std::vector<PlyProperty>;

PlyElement take_element(PlyFile& ply, std::string_view name) {
  for (PlyElement& element : ply.elements)
    if (is_keyword(element.name, name)) return std::move(element);
  return {};
}

/// Removes the named properties from `element` if it has them all. What is never taken is a field.
Columns take(PlyElement& element, Names names, bool lists = false) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find_if(element.properties, [&](const PlyProperty& property) {
      return is_keyword(property.name, name) && property.length_type.has_value() == lists;
    });
  };
  for (const std::string_view name : names)
    if (find(name) == element.properties.end()) return {};
  Columns taken;
  for (const std::string_view name : names) {
    const auto found = find(name);
    taken.push_back(std::move(*found));
    element.properties.erase(found);
  }
  return taken;
}

Columns take_any(PlyElement& element, std::initializer_list<Names> spellings, bool lists = false) {
  for (const Names& names : spellings)
    if (Columns taken = take(element, names, lists); !taken.empty()) return taken;
  return {};
}

template <class Real>
void interleave(std::span<const PlyProperty> columns, Real* out) {
  const std::size_t width = columns.size();
  for (std::size_t column = 0; column < width; ++column)
    columns[column].for_each_value([out = out + column, width](std::size_t i, auto value) {
      out[i * width] = static_cast<Real>(value);
    });
}

/// Empty without columns.
template <class FloatVector>
Buffer<FloatVector> vectors_of(const Columns& columns) {
  if (columns.empty()) return {};
  Buffer<FloatVector> vectors(columns[0].value_count);
  interleave(columns, reinterpret_cast<float*>(vectors.data()));
  return vectors;
}

Buffer<std::uint32_t> indices_of(const Columns& columns) {
  const std::size_t width = columns.size();
  Buffer<std::uint32_t> indices(columns[0].value_count * width);
  for (std::size_t column = 0; column < width; ++column)
    columns[column].for_each_value(
        [out = indices.data() + column, width](std::size_t i, auto value) {
          out[i * width] = to_index(value);
        });
  return indices;
}

/// Bytes run to 255. Other types may as well, so their largest value decides.
Buffer<Rgba8> take_colors(PlyElement& element) {
  const Columns columns = take_any(element, {{"red", "green", "blue"},
                                             {"diffuse_red", "diffuse_green", "diffuse_blue"},
                                             {"r", "g", "b"}});
  if (columns.empty()) return {};
  // Writers that do not use alpha often leave it at zero.
  take_any(element, {{"alpha"}, {"diffuse_alpha"}});
  const Buffer<Vec3f> values = vectors_of<Vec3f>(columns);
  float full = 255;
  if (size_of(columns[0].type) > 1) {
    float most = 0;
    for (const Vec3f& v : values.span()) most = std::max({most, v.x, v.y, v.z});
    const bool real =
        columns[0].type == ValueType::float32 || columns[0].type == ValueType::float64;
    full = most > 256 ? 65535.f : real && most < 2 ? 1.f : 255.f;
  }
  Buffer<Rgba8> colors(values.size());
  for_each_index(colors.size(), [&](std::size_t i) {
    const Vec3f v = values[i] / full;
    colors[i] = {to_channel(v.x), to_channel(v.y), to_channel(v.z), 255};
  });
  return colors;
}

CornerLists cells_of(const Columns& list, std::size_t rows) {
  CornerLists cells{indices_of(list), to_buffer(list[0].ends)};
  if (list[0].mapped && list[0].per_row == 0)
    cells.ends = to_buffer(std::vector<std::uint32_t>(rows, 0));
  else
    cells.cell_size = static_cast<std::uint32_t>(list[0].per_row);
  return cells;
}

Columns take_corner_lists(PlyElement& element, const std::string& path) {
  Columns list = take_any(element, {{"vertex_indices"}, {"vertex_index"}}, true);
  if (list.empty()) fail("{} has a '{}' element without 'vertex_indices'", path, element.name);
  return list;
}

void read_vertices(PlyElement& vertices, PolygonMesh& mesh) {
  const Columns xyz = take(vertices, {"x", "y", "z"});
  if (xyz.empty()) fail("{} has no 'vertex' element with the properties x, y and z", mesh.path);
  const bool floats = std::ranges::all_of(
      xyz, [](const PlyProperty& column) { return column.type == ValueType::float32; });
  mesh.coordinates =
      make_coordinates(floats ? ValueType::float32 : ValueType::float64, vertices.rows);
  if (floats)
    interleave(xyz, mesh.coordinates.as<float>());
  else
    interleave(xyz, mesh.coordinates.as<double>());
  mesh.normals = vectors_of<Vec3f>(
      take_any(vertices, {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}}));
  mesh.vertex_colors = take_colors(vertices);
}

/// A row holds any number of strips, parted by -1.
CornerLists read_strips(PlyElement& element, const std::string& path) {
  const CornerLists rows = cells_of(take_corner_lists(element, path), element.rows);
  std::vector<std::uint32_t> corners, ends;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto end_strip = [&] {
      if (corners.size() > (ends.empty() ? 0 : ends.back())) ends.push_back(corners.size());
    };
    for (const std::uint32_t vertex : rows[row])
      vertex == UINT32_MAX ? end_strip() : corners.push_back(vertex);
    end_strip();
  }
  return {to_buffer(corners), to_buffer(ends)};
}

/// The values of the faces, with `filler` for the cells before and after them.
template <class T>
Buffer<T> per_cell(Buffer<T> of_faces, const PolygonMesh& mesh, T filler) {
  if (of_faces.empty() || of_faces.size() == mesh.cell_count()) return of_faces;
  Buffer<T> all(mesh.cell_count());
  std::ranges::fill(all.span(), filler);
  std::ranges::copy(of_faces.span(), &all[mesh.polylines.size()]);
  return all;
}

void add_fields(const PlyElement& element, Association association, PolygonMesh& mesh) {
  const bool padded = association == Association::cell && element.rows != mesh.cell_count();
  for (const PlyProperty& property : element.properties) {
    if (property.length_type || element.rows == 0) continue;
    Field field =
        make_field({property.name, association, 1, padded ? ValueType::float64 : property.type},
                   padded ? mesh.cell_count() : element.rows);
    if (padded) {
      std::fill_n(field.as<double>(), field.elements(), std::numeric_limits<double>::quiet_NaN());
      interleave({&property, 1}, field.as<double>() + mesh.polylines.size());
    } else {
      property.for_each_value([&]<class T>(std::size_t i, T value) { field.as<T>()[i] = value; });
    }
    mesh.fields.push_back(std::move(field));
  }
}

/// MeshLab's way: the header names the images, and faces or vertices have coordinates in them.
struct TextureColumns {
  Columns vertex_uvs, corner_uvs, numbers;
};

void add_textures(const PlyFile& ply, const TextureColumns& columns, PolygonMesh& mesh) {
  std::vector<std::int32_t> texture_of_name;
  for (const std::string& name : ply.texture_names) {
    const auto path = find_companion(mesh.path, name);
    texture_of_name.push_back(path ? static_cast<std::int32_t>(mesh.textures.size()) : -1);
    if (path)
      mesh.textures.push_back(read_texture(*path));
    else
      mesh.not_found.insert("texture " + name);
  }
  if (mesh.textures.empty()) return;

  const std::size_t corners = mesh.polygons.corners.size();
  if (!columns.corner_uvs.empty() && columns.corner_uvs[0].value_count == 2 * corners) {
    const Buffer<float> uvs = vectors_of<float>(columns.corner_uvs);
    std::vector<std::uint64_t> keys(corners);
    for_each_index(corners,
                   [&](std::size_t i) { keys[i] = load_value<std::uint64_t>(&uvs[2 * i]); });
    keys = split_vertices(mesh, keys);
    mesh.uvs = Buffer<Vec2f>(keys.size());
    for_each_index(keys.size(),
                   [&](std::size_t i) { mesh.uvs[i] = std::bit_cast<Vec2f>(keys[i]); });
  } else {
    mesh.uvs = vectors_of<Vec2f>(columns.vertex_uvs);
  }
  for (Vec2f& uv : mesh.uvs.span()) uv.y = 1 - uv.y;

  const auto numbers =
      columns.numbers.empty() ? Buffer<std::uint32_t>() : indices_of(columns.numbers);
  Buffer<std::int32_t> textures(mesh.polygons.size());
  for_each_index(textures.size(), [&](std::size_t face) {
    const std::uint32_t number = numbers.empty() ? 0 : numbers[face];
    textures[face] = number < texture_of_name.size() ? texture_of_name[number] : -1;
  });
  mesh.cell_textures = per_cell(std::move(textures), mesh, -1);
}

MeshFile read_ply(const std::string& path) {
  InputFile file(path);
  PlyFile ply = read_ply_elements(file);
  PolygonMesh mesh{path, "PLY"};
  PlyElement vertices = take_element(ply, "vertex"), faces = take_element(ply, "face");
  PlyElement edges = take_element(ply, "edge"), strips = take_element(ply, "tristrips");
  read_vertices(vertices, mesh);
  if (faces.rows > 0) mesh.polygons = cells_of(take_corner_lists(faces, path), faces.rows);
  if (strips.rows > 0) mesh.strips = read_strips(strips, path);
  if (const Columns ends = take(edges, {"vertex1", "vertex2"}); !ends.empty())
    mesh.polylines = {indices_of(ends), {}, 2};

  mesh.cell_colors = per_cell(take_colors(faces), mesh, unpainted);
  if (const Buffer<Rgba8> colors = take_colors(edges);
      !colors.empty() && mesh.polylines.size() > 0) {
    if (mesh.cell_colors.empty())
      mesh.cell_colors = to_buffer(std::vector(mesh.cell_count(), unpainted));
    std::ranges::copy(colors.span(), mesh.cell_colors.data());
  }
  // Files that have both hold the same colours twice.
  if (!mesh.vertex_colors.empty()) mesh.cell_colors = {};

  TextureColumns texture_columns;
  if (!ply.texture_names.empty())
    texture_columns = {take_any(vertices, {{"texture_u", "texture_v"}, {"s", "t"}, {"u", "v"}}),
                       take(faces, {"texcoord"}, true), take(faces, {"texnumber"})};
  add_fields(vertices, Association::point, mesh);
  add_fields(faces, Association::cell, mesh);
  add_textures(ply, texture_columns, mesh);
  return to_mesh_file(std::move(mesh));
}

}  // namespace

Source open_ply(const DataSpec& spec) {
  return MeshSource([path = spec.path](const Progress&) { return read_ply(path); });
}

}  // namespace weft
