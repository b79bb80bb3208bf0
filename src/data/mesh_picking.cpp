#include "data/mesh_picking.h"

#include <cstring>

#include "core/parallel.h"

namespace weft {
namespace {

using Indices = std::span<const std::uint32_t>;

constexpr std::int64_t elements_a_task = 32768;

/// An element is `width` values. A constant width spares a call to memcpy for each.
template <class T, class Width = std::integral_constant<std::size_t, 1>>
Buffer<T> picked(const Buffer<T>& from, Indices which, Width width = {}) {
  if (from.empty()) return {};
  Buffer<T> to(which.size() * width);
  parallel_for(std::ssize(which), elements_a_task, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i)
      std::memcpy(&to[i * width], &from[which[i] * width], width * sizeof(T));
  });
  return to;
}

void pick_fields(const Mesh& from, Association association, Indices which, Mesh& to) {
  for (std::size_t i = 0; i < from.fields.size(); ++i)
    if (const Field& field = from.fields[i]; field.info.association == association)
      to.fields[i].values = picked(field.values, which, field.info.bytes_per_element());
}

}  // namespace

Mesh empty_like(const Mesh& mesh) {
  Mesh empty{mesh.to_world};
  for (const Field& field : mesh.fields) empty.fields.push_back({field.info});
  return empty;
}

void pick_vertices(const Mesh& from, Indices which, Mesh& to) {
  to.positions = picked(from.positions, which);
  to.normals = picked(from.normals, which);
  to.vertex_colors = picked(from.vertex_colors, which);
  to.uvs = picked(from.uvs, which);
  pick_fields(from, Association::point, which, to);
}

void pick_primitives(const Mesh& from, Indices which, Mesh& to) {
  to.primitive_colors = picked(from.primitive_colors, which);
  pick_fields(from, Association::cell, which, to);
}

}  // namespace weft
