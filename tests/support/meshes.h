#pragma once

// Fields and meshes for tests, and a way to compare meshes however their vertices are numbered.

#include <functional>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "data/grid.h"
#include "data/mesh.h"

namespace weft::test {

inline constexpr ValueType all_value_types[] = {
    ValueType::uint8, ValueType::int8,   ValueType::uint16, ValueType::int16,   ValueType::uint32,
    ValueType::int32, ValueType::uint64, ValueType::int64,  ValueType::float32, ValueType::float64};

/// The values are as stored, and must fit the type.
inline Field field_of(const FieldInfo& info, const std::vector<double>& values) {
  Field field{info, Buffer<std::byte>(values.size() * size_of(info.type))};
  with_type(info.type, [&]<class T>(T) {
    for (std::size_t i = 0; i < values.size(); ++i) field.as<T>()[i] = static_cast<T>(values[i]);
  });
  return field;
}

/// With slope and intercept applied.
inline double value_at(const Field& field, std::size_t index) {
  return field.info.intercept + field.info.slope * with_type(field.info.type, [&]<class T>(T) {
                                  return static_cast<double>(field.as<T>()[index]);
                                });
}

/// Gives the stored value of a point or cell. Component `c` is that plus `c`.
using Formula = std::function<double(const Index3&)>;

inline Field field_over(const Brick& brick, const FieldInfo& info, const Formula& formula) {
  const Box box = brick.stored(info.association);
  std::vector<double> values;
  for (std::int64_t z = box.low.z; z < box.high.z; ++z)
    for (std::int64_t y = box.low.y; y < box.high.y; ++y)
      for (std::int64_t x = box.low.x; x < box.high.x; ++x)
        for (int c = 0; c < info.components; ++c) values.push_back(formula({x, y, z}) + c);
  return field_of(info, values);
}

/// Whole numbers from 0 to 99 that depend only on the seed and the place.
inline Formula noise(std::uint64_t seed) {
  return [seed](const Index3& p) {
    std::uint64_t bits = seed;
    for (int axis = 0; axis < 4; ++axis) {
      bits = (bits + p[axis % 3] + 1) * 0x9e3779b97f4a7c15;
      bits ^= bits >> 29;
    }
    return static_cast<double>(bits % 100);
  };
}

inline Brick whole_brick(const Grid& grid) { return {grid, grid.cell_box()}; }

inline Vec3 world_position(const Mesh& mesh, std::uint32_t vertex) {
  return mesh.to_world.point(vector_cast<double>(mesh.positions[vertex]));
}

/// In world space, as long as the triangle's area, and pointing to where it runs counter-clockwise.
inline Vec3 area_vector(const Mesh& mesh, std::size_t triangle) {
  const auto corner = [&](int k) { return world_position(mesh, mesh.triangles[3 * triangle + k]); };
  return cross(corner(1) - corner(0), corner(2) - corner(0)) * 0.5;
}

inline double area_of(const Mesh& mesh) {
  double area = 0;
  for (std::size_t i = 0; i < mesh.triangle_count(); ++i) area += length(area_vector(mesh, i));
  return area;
}

/// For each primitive in turn, the bytes of all that the mesh holds for it and for its corners.
inline std::vector<std::string> primitives_of(const Mesh& mesh) {
  std::vector<std::string> all;
  const auto add = [&](const auto& array, std::size_t index, std::size_t width = 1) {
    if (array.empty()) return;
    all.back().append(reinterpret_cast<const char*>(&array[index * width]),
                      width * sizeof array[0]);
  };
  const auto add_fields = [&](Association association, std::size_t index) {
    for (const Field& field : mesh.fields)
      if (field.info.association == association)
        add(field.values, index, field.info.bytes_per_element());
  };
  for (const auto& [indices, corners] :
       {std::pair{&mesh.triangles, 3U}, {&mesh.lines, 2U}, {&mesh.points, 1U}})
    for (std::size_t first = 0; first < indices->size(); first += corners) {
      const std::size_t primitive = all.size();
      all.emplace_back();
      add(mesh.primitive_colors, primitive), add_fields(Association::cell, primitive);
      if (corners == 3) add(mesh.edge_flags, primitive), add(mesh.triangle_textures, primitive);
      for (const std::uint32_t vertex : indices->span().subspan(first, corners)) {
        add(mesh.positions, vertex), add(mesh.normals, vertex), add(mesh.uvs, vertex);
        add(mesh.vertex_colors, vertex), add_fields(Association::point, vertex);
      }
    }
  return all;
}

/// An open tube round the z axis, of radius 1, from z = 0 to `rings` - 1.
inline Mesh tube(std::uint32_t sides, std::uint32_t rings) {
  std::vector<Vec3f> positions;
  std::vector<std::uint32_t> triangles;
  for (std::uint32_t at = 0; at < sides * rings; ++at) {
    const std::uint32_t ring = at / sides;
    const double angle = 2 * std::numbers::pi * (at % sides) / sides;
    positions.push_back(vector_cast<float>(Vec3{std::cos(angle), std::sin(angle), 1.0 * ring}));
    const std::uint32_t next = ring * sides + (at + 1) % sides;
    if (ring + 1 < rings)
      triangles.insert(triangles.end(), {at, next, next + sides, at, next + sides, at + sides});
  }
  return {.positions = to_buffer(positions), .triangles = to_buffer(triangles)};
}

/// Gives a mesh every optional array but normals, with random contents.
inline void decorate(Mesh& mesh, std::mt19937& random) {
  const auto fill = [&]<class T>(Buffer<T>& array, std::size_t count) {
    array = Buffer<T>(count);
    for (std::byte& byte : std::as_writable_bytes(array.span())) byte = std::byte(random());
  };
  const std::size_t vertices = mesh.positions.size();
  fill(mesh.vertex_colors, vertices), fill(mesh.uvs, vertices);
  fill(mesh.edge_flags, mesh.triangle_count()), fill(mesh.triangle_textures, mesh.triangle_count());
  fill(mesh.primitive_colors, mesh.primitive_count());
  mesh.fields.push_back({{"flow rate", Association::point, 3, ValueType::int16, 0.5, -3}});
  fill(mesh.fields.back().values, 6 * vertices);
  mesh.fields.push_back({{"", Association::cell, 1, ValueType::uint64}});
  fill(mesh.fields.back().values, 8 * mesh.primitive_count());
  mesh.textures.push_back({3, 2});
  fill(mesh.textures.back().texels, 6);
}

}  // namespace weft::test
