#include <algorithm>
#include <functional>

#include "core/error.h"
#include "data/mesh_picking.h"
#include "data/mesh_sharing.h"

namespace weft {
namespace {

/// Some elements of an array of one of the parts.
struct Slice {
  const Mesh* part;
  std::size_t first, count;
};

/// The slices of an array that some parts may lack: those give `absent`. An element has `width`
/// values.
template <class T, class ArrayOf>
Buffer<T> chained(std::span<const Slice> slices, const ArrayOf& array_of, T absent,
                  std::size_t width = 1) {
  std::size_t count = 0;
  bool is_present = false;
  for (const Slice& slice : slices) {
    count += slice.count;
    is_present = is_present || !std::invoke(array_of, *slice.part).empty();
  }
  Buffer<T> all(is_present ? count * width : 0);
  if (all.empty()) return all;
  T* next = all.data();
  for (const auto& [part, first, elements] : slices) {
    const Buffer<T>& array = std::invoke(array_of, *part);
    next = array.empty() ? std::fill_n(next, elements * width, absent)
                         : std::copy_n(array.data() + first * width, elements * width, next);
  }
  return all;
}

Buffer<std::uint32_t> renumbered(std::span<const Slice> vertices,
                                 Buffer<std::uint32_t> Mesh::*indices) {
  std::size_t count = 0;
  for (const Slice& slice : vertices) count += (slice.part->*indices).size();
  Buffer<std::uint32_t> all(count);
  std::uint32_t* next = all.data();
  std::size_t before = 0;
  for (const Slice& slice : vertices) {
    const auto shifted = [first = static_cast<std::uint32_t>(before)](std::uint32_t vertex) {
      return first + vertex;
    };
    next = std::ranges::transform((slice.part->*indices).span(), next, shifted).out;
    before += slice.count;
  }
  if (before > UINT32_MAX) fail("one rank cannot hold {} vertices of a mesh", before);
  return all;
}

}  // namespace

Mesh joined_meshes(std::span<Mesh> parts) {
  std::vector<Slice> vertices, triangles, primitives;
  Mesh* last = nullptr;
  for (Mesh& part : parts) {
    if (part.primitive_count() == 0) continue;
    last = &part;
    vertices.push_back({last, 0, part.positions.size()});
    triangles.push_back({last, 0, part.triangle_count()});
  }
  if (!last) return {};
  if (vertices.size() == 1) return std::move(*last);
  primitives = triangles;
  for (const auto& [part, first, count] : triangles)
    primitives.push_back({part, count, part->line_count()});
  for (const auto& [part, first, count] : triangles)
    primitives.push_back({part, count + part->line_count(), part->points.size()});

  constexpr Rgba8 white{255, 255, 255, 255};
  Mesh all = empty_like(*last);
  all.triangles = renumbered(vertices, &Mesh::triangles);
  all.lines = renumbered(vertices, &Mesh::lines);
  all.points = renumbered(vertices, &Mesh::points);
  all.positions = chained(vertices, &Mesh::positions, Vec3f{});
  all.normals = chained(vertices, &Mesh::normals, Vec3f{});
  all.vertex_colors = chained(vertices, &Mesh::vertex_colors, white);
  all.uvs = chained(vertices, &Mesh::uvs, Vec2f{});
  all.edge_flags = chained(triangles, &Mesh::edge_flags, std::uint8_t{7});
  all.triangle_textures = chained(triangles, &Mesh::triangle_textures, std::int32_t{-1});
  all.primitive_colors = chained(primitives, &Mesh::primitive_colors, white);
  for (std::size_t i = 0; i < all.fields.size(); ++i) {
    Field& field = all.fields[i];
    field.values = chained(
        field.info.association == Association::cell ? primitives : vertices,
        [&](const Mesh& part) -> const Buffer<std::byte>& { return part.fields[i].values; },
        std::byte{0}, field.info.bytes_per_element());
  }
  return all;
}

}  // namespace weft
