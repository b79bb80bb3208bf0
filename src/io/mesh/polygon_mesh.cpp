#include "io/mesh/polygon_mesh.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.h"
#include "data/local_frame.h"
#include "io/mesh/arrays.h"
#include "io/mesh/distinct.h"
#include "io/mesh/triangulator.h"
#include "weft/text.h"

namespace weft {
namespace {

template <class Real>
bool is_finite(const Vector3<Real>& p) {
  return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
}

void check_corners(const PolygonMesh& mesh, const CornerLists& cells) {
  const std::size_t vertices = mesh.vertex_count();
  check_mesh_size(mesh.path, std::max(vertices, cells.corners.size()));
  for_each_index(cells.corners.size(), [&](std::size_t i) {
    if (cells.corners[i] >= vertices)
      fail("{} is damaged: a cell uses a point that is not among its {} points", mesh.path,
           vertices);
  });
}

/// Scanners mark the holes in a point cloud with NaN, so only a cell makes such a point an error.
template <class Real>
void place_vertices(PolygonMesh& from, MeshFile& to) {
  const std::span points(from.coordinates.as<Vector3<Real>>(), from.vertex_count());
  bool holes = false;
  to.bounds = finite_bounds(from.coordinates, holes);
  if (holes)
    for (const CornerLists* cells : {&from.polylines, &from.polygons, &from.strips, &from.dots})
      for (const std::uint32_t vertex : cells->corners.span())
        if (!is_finite(points[vertex]))
          fail("{} is damaged: a cell has a corner at ({}, {}, {})", from.path, points[vertex].x,
               points[vertex].y, points[vertex].z);

  Mesh& mesh = to.mesh;
  mesh.to_world = local_frame(to.bounds, from.coordinates.info.type, from.path);
  const Vec3 origin = mesh.to_world.origin;
  const double shrink = 1 / mesh.to_world.axes.x.x;
  mesh.positions = Buffer<Vec3f>(points.size());
  for_each_index(points.size(), [&](std::size_t i) {
    const Vec3 local = (vector_cast<double>(points[i]) - origin) * shrink;
    mesh.positions[i] = holes && !is_finite(local) ? Vec3f{0, 0, 0} : vector_cast<float>(local);
  });

  if (from.cell_count() > 0) return;
  std::vector<std::uint32_t> cloud;
  cloud.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    if (is_finite(points[i])) cloud.push_back(static_cast<std::uint32_t>(i));
  from.dots = {to_buffer(cloud), {}, 1};
  std::erase_if(from.fields,
                [](const Field& f) { return f.info.association == Association::cell; });
}

/// Normals that are all zero are a writer's placeholders.
Buffer<Vec3f> unit_normals(Buffer<Vec3f> normals) {
  for_each_index(normals.size(), [&](std::size_t i) {
    const Vec3 normal = vector_cast<double>(normals[i]);
    const double size = std::sqrt(dot(normal, normal));
    if (!(size > 0 && size < infinity))
      normals[i] = {0, 0, 0};
    else if (std::abs(size - 1) > 1e-3)
      normals[i] = vector_cast<float>(normal / size);
  });
  const auto is_zero = [](const Vec3f& normal) { return normal == Vec3f{0, 0, 0}; };
  return std::ranges::all_of(normals.span(), is_zero) ? Buffer<Vec3f>() : std::move(normals);
}

/// For each cell and one more, how many primitives come before it. A cell makes as many as it has
/// corners, less `spare`.
std::vector<std::uint32_t> primitive_starts(const CornerLists& cells, std::size_t spare) {
  std::vector<std::uint32_t> starts(cells.size() + 1, 0);
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    starts[cell + 1] = starts[cell] + (std::max(cells[cell].size(), spare) - spare);
  return starts;
}

void add_polygons(const CornerLists& polygons, std::span<const std::uint32_t> starts, Mesh& mesh) {
  parallel_for(std::ssize(starts) - 1, 1 << 12, [&](std::int64_t begin, std::int64_t end) {
    Triangulator triangulator(mesh.positions.data());
    for (std::int64_t cell = begin; cell < end; ++cell)
      if (const std::size_t first = starts[cell]; first != starts[cell + 1])
        triangulator.split(polygons[cell], &mesh.triangles[3 * first], &mesh.edge_flags[first]);
  });
}

void add_strips(const CornerLists& strips, std::uint32_t* out) {
  for (std::size_t cell = 0; cell < strips.size(); ++cell)
    for (std::size_t i = 0; i + 2 < strips[cell].size(); ++i)
      for (const std::size_t corner : {i + i % 2, i + 1 - i % 2, i + 2})
        *out++ = strips[cell][corner];
}

void add_polylines(const CornerLists& polylines, std::uint32_t* out) {
  for (std::size_t cell = 0; cell < polylines.size(); ++cell)
    for (std::size_t i = 0; i + 1 < polylines[cell].size(); ++i)
      out = std::copy_n(&polylines[cell][i], 2, out);
}

void spread_cell_values(PolygonMesh& mesh, std::span<const std::uint32_t> cell_of_primitive,
                        std::size_t triangles) {
  select_items(mesh.cell_colors, cell_of_primitive);
  select_items(mesh.cell_textures, cell_of_primitive.first(triangles));
  for (Field& field : mesh.fields)
    if (field.info.association == Association::cell) select_items(field, cell_of_primitive);
}

/// Also turns the values per cell into values per primitive, and the patches' polygon numbers into
/// triangle numbers. Returns the number of triangles that came from polygons.
std::size_t make_primitives(PolygonMesh& from, Mesh& mesh) {
  const auto dots = primitive_starts(from.dots, 0);
  const auto lines = primitive_starts(from.polylines, 1);
  const auto polygons = primitive_starts(from.polygons, 2);
  const auto strips = primitive_starts(from.strips, 2);
  const std::size_t triangles = std::size_t{polygons.back()} + strips.back();
  check_mesh_size(from.path, 3 * triangles + lines.back() + dots.back());

  mesh.triangles = Buffer<std::uint32_t>(3 * triangles);
  mesh.edge_flags = Buffer<std::uint8_t>(triangles);
  mesh.edge_flags.fill_bytes(all_edges);
  add_polygons(from.polygons, polygons, mesh);
  add_strips(from.strips, mesh.triangles.data() + std::size_t{3} * polygons.back());
  mesh.lines = Buffer<std::uint32_t>(std::size_t{2} * lines.back());
  add_polylines(from.polylines, mesh.lines.data());
  mesh.points = std::move(from.dots.corners);
  for (PatchStart& patch : from.patches) patch.first_polygon = polygons[patch.first_polygon];

  std::vector<std::uint32_t> cell_of;
  cell_of.reserve(mesh.primitive_count());
  const auto add_cells = [&](const std::vector<std::uint32_t>& starts, std::size_t first_cell) {
    for (std::size_t cell = 0; cell + 1 < starts.size(); ++cell)
      for (std::uint32_t i = starts[cell]; i < starts[cell + 1]; ++i)
        cell_of.push_back(static_cast<std::uint32_t>(first_cell + cell));
  };
  const std::size_t first_line = dots.size() - 1, first_polygon = first_line + lines.size() - 1;
  add_cells(polygons, first_polygon);
  add_cells(strips, first_polygon + polygons.size() - 1);
  add_cells(lines, first_line);
  add_cells(dots, 0);
  spread_cell_values(from, cell_of, triangles);
  return polygons.back();
}

bool is_all_triangles(const PolygonMesh& mesh) {
  const CornerLists& polygons = mesh.polygons;
  if (polygons.size() != mesh.cell_count()) return false;
  if (polygons.ends.empty()) return polygons.cell_size == 3;
  for (std::size_t cell = 0; cell < polygons.size(); ++cell)
    if (polygons.ends[cell] != 3 * (cell + 1)) return false;
  return true;
}

std::vector<Patch> patches_of(std::vector<PatchStart> starts, std::size_t triangles) {
  std::vector<Patch> patches;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::size_t first = starts[i].first_polygon;
    const std::size_t end = i + 1 < starts.size() ? starts[i + 1].first_polygon : triangles;
    if (first == end || starts[i].name.empty()) continue;
    if (!patches.empty() && patches.back().name == starts[i].name &&
        patches.back().first_triangle + patches.back().triangles == first)
      patches.back().triangles += end - first;
    else
      patches.push_back({std::move(starts[i].name), first, end - first});
  }
  return patches;
}

}  // namespace

void check_mesh_size(const std::string& path, std::uint64_t count) {
  constexpr std::uint64_t limit = 4'000'000'000;
  if (count > limit)
    fail("{} is too large: a mesh may have {} points or corners, not {}", path, limit, count);
}

Field make_coordinates(ValueType stored_type, std::size_t vertices) {
  const ValueType type = stored_type == ValueType::float32 ? stored_type : ValueType::float64;
  return make_field({"", Association::point, 3, type}, vertices);
}

std::vector<std::uint64_t> split_vertices(PolygonMesh& mesh,
                                          std::span<const std::uint64_t> corner_keys) {
  check_corners(mesh, mesh.polygons);
  Buffer<std::uint32_t>& corners = mesh.polygons.corners;
  const Distinct sets = find_distinct(
      corners.size(),
      [&](std::size_t i) { return mix_hash(mix_hash(0, corners[i]), corner_keys[i]); },
      [&](std::size_t i, std::size_t j) {
        return corners[i] == corners[j] && corner_keys[i] == corner_keys[j];
      });

  const std::size_t before = mesh.vertex_count();
  std::vector<std::uint32_t> sources(before), vertex_of_set;
  std::iota(sources.begin(), sources.end(), 0);
  std::vector<std::uint64_t> keys(before, 0);
  std::vector<bool> taken(before, false);
  for (const std::uint32_t corner : sets.first_of_set) {
    std::uint32_t vertex = corners[corner];
    if (taken[vertex]) {
      sources.push_back(vertex);
      keys.emplace_back();
      vertex = static_cast<std::uint32_t>(sources.size() - 1);
    } else {
      taken[vertex] = true;
    }
    keys[vertex] = corner_keys[corner];
    vertex_of_set.push_back(vertex);
  }
  mesh.added_vertices = sources.size() - before;
  if (mesh.added_vertices == 0) return keys;

  for_each_index(corners.size(),
                 [&](std::size_t i) { corners[i] = vertex_of_set[sets.set_of_item[i]]; });
  select_items(mesh.coordinates, sources);
  select_items(mesh.normals, sources);
  select_items(mesh.vertex_colors, sources);
  for (Field& field : mesh.fields)
    if (field.info.association == Association::point) select_items(field, sources);
  return keys;
}

MeshFile to_mesh_file(PolygonMesh mesh) {
  for (const CornerLists* cells : {&mesh.dots, &mesh.polylines, &mesh.polygons, &mesh.strips})
    check_corners(mesh, *cells);
  MeshFile file;
  file.format = mesh.format;
  file.caveat = mesh.caveat;
  if (const std::size_t lost = mesh.not_found.size(); lost > 0 && file.caveat.empty())
    file.caveat = fmt::format("{} may lack colours: cannot find its {}{}", mesh.path,
                              printable(*mesh.not_found.begin()),
                              lost > 1 ? fmt::format(" and {} more", lost - 1) : "");
  file.cells = static_cast<std::int64_t>(mesh.cell_count());
  file.points = static_cast<std::int64_t>(mesh.vertex_count() - mesh.added_vertices);
  if (mesh.coordinates.info.type == ValueType::float32)
    place_vertices<float>(mesh, file);
  else
    place_vertices<double>(mesh, file);
  mesh.coordinates = {};

  std::size_t polygon_triangles = mesh.polygons.size();
  if (is_all_triangles(mesh))
    file.mesh.triangles = std::move(mesh.polygons.corners);
  else
    polygon_triangles = make_primitives(mesh, file.mesh);
  file.patches = patches_of(std::move(mesh.patches), polygon_triangles);

  file.mesh.normals = unit_normals(std::move(mesh.normals));
  file.mesh.fields = std::move(mesh.fields);
  file.mesh.vertex_colors = std::move(mesh.vertex_colors);
  file.mesh.primitive_colors = std::move(mesh.cell_colors);
  if (!mesh.textures.empty() && !mesh.uvs.empty() && !mesh.cell_textures.empty()) {
    for (Vec2f& uv : mesh.uvs.span())
      if (!std::isfinite(uv.x + uv.y)) uv = {0, 0};
    file.mesh.uvs = std::move(mesh.uvs);
    file.mesh.triangle_textures = std::move(mesh.cell_textures);
    file.mesh.textures = std::move(mesh.textures);
  }
  return file;
}

}  // namespace weft
