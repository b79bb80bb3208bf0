#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry.h"
#include "data/field.h"
#include "weft/picture.h"

namespace weft {

struct Texture {
  int width = 0;
  int height = 0;
  Buffer<Rgba8> texels;  ///< Rows from the top.
};

/// Triangles, lines and points, all on the host or all on the GPU. "Per primitive" means the
/// triangles, then the lines, then the points. Optional arrays are empty when absent.
struct Mesh {
  /// Positions are floats near their own origin; the doubles here put them in place. It is
  /// invertible and the same on all ranks, so a shared vertex has the same bits everywhere.
  Affine to_world;
  Buffer<Vec3f> positions;
  /// Optional, per vertex: gradients in the frame of `positions`, of length about 1. Without them,
  /// or where one is zero, shading is flat.
  Buffer<Vec3f> normals;

  Buffer<std::uint32_t> triangles;  ///< Three vertices each.
  Buffer<std::uint32_t> lines;      ///< Two vertices each.
  Buffer<std::uint32_t> points;
  /// Optional, per triangle: bit k says that the edge from corner k to the next is an edge of the
  /// original cell. Absent means all are.
  Buffer<std::uint8_t> edge_flags;

  /// Point fields are per vertex, cell fields per primitive. All ranks list the same ones.
  std::vector<Field> fields;

  // The file's own colours, all optional. Those that are present multiply.
  Buffer<Rgba8> vertex_colors;
  Buffer<Rgba8> primitive_colors;
  Buffer<Vec2f> uvs;                       ///< Per vertex; (0, 0) is the top left, and they repeat.
  Buffer<std::int32_t> triangle_textures;  ///< Per triangle: an index into `textures`, or -1.
  std::vector<Texture> textures;

  [[nodiscard]] std::size_t triangle_count() const { return triangles.size() / 3; }
  [[nodiscard]] std::size_t line_count() const { return lines.size() / 2; }
  [[nodiscard]] std::size_t primitive_count() const {
    return triangle_count() + line_count() + points.size();
  }
  [[nodiscard]] bool has_own_colors() const {
    return !vertex_colors.empty() || !primitive_colors.empty() || !textures.empty();
  }

  /// Calls `use` on each array.
  template <class Use>
  void for_each_buffer(const Use& use) {
    use(positions), use(normals), use(triangles), use(lines), use(points), use(edge_flags);
    use(vertex_colors), use(primitive_colors), use(uvs), use(triangle_textures);
    for (Field& field : fields) use(field.values);
    for (Texture& texture : textures) use(texture.texels);
  }
  void move_to(Device device) {
    for_each_buffer([&](auto& buffer) { buffer.move_to(device); });
  }
};

}  // namespace weft
