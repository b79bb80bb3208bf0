#pragma once

// What the geometry writers write: all layers as one mesh in world space.

#include <span>
#include <vector>

#include "data/mesh.h"

namespace weft {

struct WorldGeometry {
  Buffer<Vec3> positions;
  /// Whether float32 would move a point by over a millionth of the geometry's size.
  bool needs_doubles = false;
  /// As in Mesh. The fields have no slope or intercept, and no two have one name and association.
  Buffer<std::uint32_t> triangles, lines, points;
  Buffer<Vec3f> normals;
  Buffer<Rgba8> vertex_colors;
  Buffer<Rgba8> primitive_colors;
  std::vector<Field> fields;

  [[nodiscard]] std::size_t triangle_count() const { return triangles.size() / 3; }
  [[nodiscard]] std::size_t line_count() const { return lines.size() / 2; }
};

/// Vertices of a layer that agree in all their values become one. Errors name `path`.
[[nodiscard]] WorldGeometry join_layers(std::span<const std::vector<Mesh>> layers,
                                        const std::string& path);

}  // namespace weft
