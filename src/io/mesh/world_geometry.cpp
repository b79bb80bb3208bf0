#include "io/mesh/world_geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "io/mesh/arrays.h"
#include "io/mesh/distinct.h"
#include "io/mesh/polygon_mesh.h"

namespace weft {
namespace {

/// A rank's piece of a layer, and how many of each thing the pieces before it have.
struct Part {
  const Mesh* mesh = nullptr;
  std::uint32_t layer = 0;
  std::size_t vertices = 0, triangles = 0, lines = 0, points = 0;
};

/// Ends with a part without a mesh, which holds the totals.
std::vector<Part> list_parts(std::span<const std::vector<Mesh>> layers) {
  std::vector<Part> parts(1);
  for (std::uint32_t layer = 0; layer < layers.size(); ++layer)
    for (const Mesh& mesh : layers[layer]) {
      if (mesh.primitive_count() == 0) continue;
      Part& part = parts.back();
      part.mesh = &mesh;
      part.layer = layer;
      parts.push_back({nullptr, 0, part.vertices + mesh.positions.size(),
                       part.triangles + mesh.triangle_count(), part.lines + mesh.line_count(),
                       part.points + mesh.points.size()});
    }
  return parts;
}

/// Calls `copy(from, to, count)` for the runs in which a part's elements go to the joined array.
template <class Copy>
void for_each_run(const Part& part, const Part& total, Association association, const Copy& copy) {
  const Mesh& mesh = *part.mesh;
  if (association == Association::point) return copy(0, part.vertices, mesh.positions.size());
  const std::size_t triangles = mesh.triangle_count(), lines = mesh.line_count();
  copy(0, part.triangles, triangles);
  copy(triangles, total.triangles + part.lines, lines);
  copy(triangles + lines, total.triangles + total.lines + part.points, mesh.points.size());
}

std::size_t element_count(const Part& total, Association association) {
  return association == Association::point ? total.vertices
                                           : total.triangles + total.lines + total.points;
}

void join_shapes(std::span<const Part> parts, const Part& total, WorldGeometry& all) {
  all.positions = Buffer<Vec3>(total.vertices);
  all.triangles = Buffer<std::uint32_t>(3 * total.triangles);
  all.lines = Buffer<std::uint32_t>(2 * total.lines);
  all.points = Buffer<std::uint32_t>(total.points);
  for (const Part& part : parts) {
    const Mesh& mesh = *part.mesh;
    for_each_index(mesh.positions.size(), [&](std::size_t i) {
      all.positions[part.vertices + i] =
          mesh.to_world.point(vector_cast<double>(mesh.positions[i]));
    });
    const auto shift = [&](const Buffer<std::uint32_t>& from, std::uint32_t* to) {
      for_each_index(from.size(), [&](std::size_t i) { to[i] = from[i] + part.vertices; });
    };
    std::uint32_t* triangles = all.triangles.data() + 3 * part.triangles;
    shift(mesh.triangles, triangles);
    shift(mesh.lines, all.lines.data() + 2 * part.lines);
    shift(mesh.points, all.points.data() + part.points);
    if (mesh.to_world.determinant() < 0)
      for_each_index(mesh.triangle_count(),
                     [&](std::size_t i) { std::swap(triangles[3 * i + 1], triangles[3 * i + 2]); });
  }
}

/// Other programs draw a zero normal black, so the file has normals only if all surfaces do.
Buffer<Vec3f> join_normals(std::span<const Part> parts, const Part& total) {
  const auto has_none = [](const Part& part) { return part.mesh->normals.empty(); };
  const auto lacks = [&](const Part& part) {
    return has_none(part) && !part.mesh->triangles.empty();
  };
  if (std::ranges::all_of(parts, has_none) || std::ranges::any_of(parts, lacks)) return {};
  Buffer<Vec3f> normals(total.vertices);
  normals.fill_bytes(0);
  for (const Part& part : parts) {
    const Affine to_world = part.mesh->to_world.for_normals();
    for_each_index(part.mesh->normals.size(), [&](std::size_t i) {
      const Vec3 normal = to_world.vector(vector_cast<double>(part.mesh->normals[i]));
      const double size = std::sqrt(dot(normal, normal));
      if (size > 0) normals[part.vertices + i] = vector_cast<float>(normal / size);
    });
  }
  return normals;
}

Buffer<Rgba8> join_colors(std::span<const Part> parts, const Part& total, Association association) {
  const auto colors_of = [&](const Part& part) {
    return (association == Association::point ? part.mesh->vertex_colors
                                              : part.mesh->primitive_colors)
        .span();
  };
  if (std::ranges::all_of(parts, [&](const Part& part) { return colors_of(part).empty(); }))
    return {};
  Buffer<Rgba8> colors(element_count(total, association));
  std::ranges::fill(colors.span(), unpainted);
  for (const Part& part : parts)
    if (const auto own = colors_of(part); !own.empty())
      for_each_run(part, total, association,
                   [&](std::size_t from, std::size_t to, std::size_t count) {
                     std::copy_n(own.data() + from, count, colors.data() + to);
                   });
  return colors;
}

bool same_field(const FieldInfo& a, const FieldInfo& b) {
  return a.name == b.name && a.association == b.association && a.components == b.components;
}

const Field* find_field(const Part& part, const FieldInfo& info) {
  for (const Field& field : part.mesh->fields)
    if (same_field(field.info, info)) return &field;
  return nullptr;
}

/// The parts' own type if they agree on one and need no scaling or NaN; else a real one.
ValueType joined_type(std::span<const Part> parts, const FieldInfo& info) {
  bool alike = true, fits_float = true;
  for (const Part& part : parts) {
    const Field* field = find_field(part, info);
    const bool plain = field && field->info.slope == 1 && field->info.intercept == 0;
    alike &= plain && field->info.type == info.type;
    if (field)
      fits_float &=
          plain && (field->info.type == ValueType::float32 || size_of(field->info.type) < 4);
  }
  return alike ? info.type : fits_float ? ValueType::float32 : ValueType::float64;
}

template <class Real>
void scale_values(const Field* from, std::size_t first, std::size_t count, Real* to) {
  if (!from) return void(std::fill_n(to, count, std::numeric_limits<Real>::quiet_NaN()));
  with_type(from->info.type, [&]<class T>(T) {
    for (std::size_t i = 0; i < count; ++i)
      to[i] = static_cast<Real>(static_cast<double>(from->as<T>()[first + i]) * from->info.slope +
                                from->info.intercept);
  });
}

Field join_field(std::span<const Part> parts, const Part& total, const FieldInfo& info) {
  const ValueType type = joined_type(parts, info);
  Field joined = make_field({info.name, info.association, info.components, type},
                            element_count(total, info.association));
  const std::size_t width = info.components, bytes = joined.info.bytes_per_element();
  for (const Part& part : parts) {
    const Field* own = find_field(part, info);
    for_each_run(
        part, total, info.association, [&](std::size_t from, std::size_t to, std::size_t count) {
          if (own && own->info.type == type && own->info.slope == 1 && own->info.intercept == 0)
            std::copy_n(own->values.data() + from * bytes, count * bytes,
                        joined.values.data() + to * bytes);
          else if (type == ValueType::float32)
            scale_values(own, from * width, count * width, joined.as<float>() + to * width);
          else
            scale_values(own, from * width, count * width, joined.as<double>() + to * width);
        });
  }
  return joined;
}

std::vector<Field> join_fields(std::span<const std::vector<Mesh>> layers,
                               std::span<const Part> parts, const Part& total) {
  std::vector<FieldInfo> infos;
  for (const std::vector<Mesh>& layer : layers)
    for (const Mesh& mesh : layer)
      for (const Field& field : mesh.fields)
        if (std::ranges::none_of(infos, [&](auto& info) { return same_field(info, field.info); }))
          infos.push_back(field.info);
  std::vector<Field> fields;
  for (const FieldInfo& info : infos) {
    Field joined = join_field(parts, total, info);
    const auto clashes = [&](const Field& other) {
      return other.info.name == joined.info.name && other.info.association == info.association;
    };
    for (int copy = 2; std::ranges::any_of(fields, clashes); ++copy)
      joined.info.name = fmt::format("{}_{}", info.name, copy);
    fields.push_back(std::move(joined));
  }
  return fields;
}

void weld(std::span<const Part> parts, WorldGeometry& all) {
  Buffer<std::uint32_t> layers(all.positions.size());
  for (const Part& part : parts)
    std::fill_n(&layers[part.vertices], part.mesh->positions.size(), part.layer);
  const auto hash = [&](std::uint32_t i) {
    const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value + 0.0); };
    const Vec3& p = all.positions[i];
    return mix_hash(mix_hash(mix_hash(0, bits(p.x)), bits(p.y)), bits(p.z));
  };
  const auto equal = [&](std::size_t a, std::size_t b) {
    const auto agree = [&](const auto& values) { return values.empty() || values[a] == values[b]; };
    const auto field_agrees = [&](const Field& field) {
      const std::size_t bytes = field.info.bytes_per_element();
      return field.info.association == Association::cell ||
             std::memcmp(&field.values[a * bytes], &field.values[b * bytes], bytes) == 0;
    };
    return agree(all.positions) && agree(layers) && agree(all.normals) &&
           agree(all.vertex_colors) && std::ranges::all_of(all.fields, field_agrees);
  };
  const Distinct sets = find_distinct(all.positions.size(), hash, equal);
  if (sets.first_of_set.size() == all.positions.size()) return;

  for (Buffer<std::uint32_t>* corners : {&all.triangles, &all.lines, &all.points})
    for_each_index(corners->size(),
                   [&](std::size_t i) { (*corners)[i] = sets.set_of_item[(*corners)[i]]; });
  select_items(all.positions, sets.first_of_set);
  select_items(all.normals, sets.first_of_set);
  select_items(all.vertex_colors, sets.first_of_set);
  for (Field& field : all.fields)
    if (field.info.association == Association::point) select_items(field, sets.first_of_set);
}

bool needs_doubles(std::span<const Vec3> positions) {
  double error = 0, size = 0;
  for (const Vec3& p : positions)
    for (int axis = 0; axis < 3; ++axis) {
      error = std::max(error, std::abs(p[axis] - static_cast<float>(p[axis])));
      size = std::max(size, std::abs(p[axis] - positions[0][axis]));
    }
  return error > 1e-6 * size;
}

}  // namespace

WorldGeometry join_layers(std::span<const std::vector<Mesh>> layers, const std::string& path) {
  std::vector<Part> parts = list_parts(layers);
  const Part total = parts.back();
  parts.pop_back();
  check_mesh_size(path,
                  std::max(total.vertices, 3 * total.triangles + 2 * total.lines + total.points));
  WorldGeometry all;
  join_shapes(parts, total, all);
  all.normals = join_normals(parts, total);
  all.vertex_colors = join_colors(parts, total, Association::point);
  all.primitive_colors = join_colors(parts, total, Association::cell);
  all.fields = join_fields(layers, parts, total);
  weld(parts, all);
  all.needs_doubles = needs_doubles(all.positions.span());
  return all;
}

}  // namespace weft
