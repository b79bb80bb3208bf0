#include <algorithm>
#include <string_view>

#include "data/mesh_picking.h"
#include "data/mesh_sharing.h"

namespace weft {
namespace {

using Runs = std::span<const PrimitiveRun>;

/// What an array has for the runs, given `width` values a primitive from number `first` on.
template <class T>
Buffer<T> runs_of(const Buffer<T>& from, Runs runs, std::size_t width = 1, std::size_t first = 0) {
  const auto values_of = [&](const PrimitiveRun& run) {
    const auto offset = [&](std::size_t primitive) {
      return std::min((std::max(primitive, first) - first) * width, from.size());
    };
    return from.span().first(offset(run.first + run.count)).subspan(offset(run.first));
  };
  std::size_t size = 0;
  for (const PrimitiveRun& run : runs) size += values_of(run).size();
  Buffer<T> to(size);
  T* next = to.data();
  for (const PrimitiveRun& run : runs) next = std::ranges::copy(values_of(run), next).out;
  return to;
}

/// Numbers the vertices that the primitives use from 0, and returns their old numbers.
std::vector<std::uint32_t> renumber(Mesh& part) {
  const auto all_indices = {part.triangles.span(), part.lines.span(), part.points.span()};
  // A large mesh may be cut into a thousand parts, of which each uses a short stretch of vertices.
  std::uint32_t lowest = UINT32_MAX, highest = 0;
  for (const auto indices : all_indices)
    for (const std::uint32_t vertex : indices)
      lowest = std::min(lowest, vertex), highest = std::max(highest, vertex);
  std::vector<char> marks(lowest <= highest ? std::size_t{highest} - lowest + 1 : 0);
  for (const auto indices : all_indices)
    for (const std::uint32_t vertex : indices) marks[vertex - lowest] = 1;

  std::vector<std::uint32_t> used;
  Buffer<std::uint32_t> numbers(marks.size());
  const std::string_view search(marks.data(), marks.size());
  for (std::size_t vertex = search.find('\1'); vertex != std::string_view::npos;
       vertex = search.find('\1', vertex + 1)) {
    numbers[vertex] = used.size();
    used.push_back(lowest + vertex);
  }
  for (const auto indices : all_indices)
    for (std::uint32_t& vertex : indices) vertex = numbers[vertex - lowest];
  return used;
}

}  // namespace

Mesh bare_part_of(const Mesh& mesh, Runs runs) {
  Mesh part = empty_like(mesh);
  part.triangles = runs_of(mesh.triangles, runs, 3);
  part.lines = runs_of(mesh.lines, runs, 2, mesh.triangle_count());
  part.points = runs_of(mesh.points, runs, 1, mesh.triangle_count() + mesh.line_count());
  part.edge_flags = runs_of(mesh.edge_flags, runs);
  part.primitive_colors = runs_of(mesh.primitive_colors, runs);
  part.triangle_textures = runs_of(mesh.triangle_textures, runs);
  for (std::size_t i = 0; i < mesh.fields.size(); ++i)
    if (const Field& field = mesh.fields[i]; field.info.association == Association::cell)
      part.fields[i].values = runs_of(field.values, runs, field.info.bytes_per_element());
  pick_vertices(mesh, renumber(part), part);
  return part;
}

Mesh part_of(const Mesh& mesh, Runs runs) {
  Mesh part = bare_part_of(mesh, runs);
  for (const Texture& texture : mesh.textures)
    part.textures.push_back(
        {texture.width, texture.height, texture.texels.copy_to(Device::scalar)});
  return part;
}

Mesh host_copy_of(const Mesh& mesh) {
  Mesh copy = empty_like(mesh);
  const auto fetch = [&](auto... arrays) {
    ((copy.*arrays = (mesh.*arrays).copy_to(Device::scalar)), ...);
  };
  fetch(&Mesh::positions, &Mesh::normals, &Mesh::triangles, &Mesh::lines, &Mesh::points,
        &Mesh::edge_flags, &Mesh::vertex_colors, &Mesh::primitive_colors, &Mesh::uvs,
        &Mesh::triangle_textures);
  for (std::size_t i = 0; i < mesh.fields.size(); ++i)
    copy.fields[i].values = mesh.fields[i].values.copy_to(Device::scalar);
  return copy;
}

}  // namespace weft
