// The two formats without fields.

#include <array>
#include <charconv>

#include "io/mesh/geometry_formats.h"

namespace weft {
namespace {

/// With the fewest digits that read back as the same value.
template <class Number>
void append_text(std::string& text, std::string_view before, Number value) {
  std::array<char, 32> digits;
  text += before;
  text.append(digits.data(),
              std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
}

template <class Real>
void append_text(std::string& text, std::string_view before, const Vector3<Real>& v) {
  text += before;
  for (int axis = 0; axis < 3; ++axis) append_text(text, " ", v[axis]);
}

struct Facet {
  Vec3f normal{0, 0, 0};
  std::array<Vec3, 3> corners;
};

Facet facet_of(const WorldGeometry& geometry, std::size_t triangle) {
  Facet facet;
  for (int i = 0; i < 3; ++i)
    facet.corners[i] = geometry.positions[geometry.triangles[3 * triangle + i]];
  const Vec3 normal =
      cross(facet.corners[1] - facet.corners[0], facet.corners[2] - facet.corners[0]);
  const double size = std::sqrt(dot(normal, normal));
  if (size > 0) facet.normal = vector_cast<float>(normal / size);
  return facet;
}

void write_text_stl(const WorldGeometry& geometry, OutputFile& file) {
  file.write("solid weft\n");
  write_rows(file, geometry.triangle_count(), [&](std::size_t i, std::string& text) {
    const Facet facet = facet_of(geometry, i);
    append_text(text, "facet normal", facet.normal);
    text += "\n outer loop";
    for (const Vec3& corner : facet.corners) append_text(text, "\n  vertex", corner);
    text += "\n endloop\nendfacet\n";
  });
  file.write("endsolid weft\n");
}

void write_obj_cells(OutputFile& file, char keyword, const Buffer<std::uint32_t>& corners,
                     std::size_t cell_size, bool with_normals) {
  write_rows(file, corners.size() / cell_size, [&](std::size_t cell, std::string& text) {
    text += keyword;
    for (const std::uint32_t vertex : corners.span().subspan(cell * cell_size, cell_size)) {
      append_text(text, " ", vertex + 1);
      if (with_normals) append_text(text, "//", vertex + 1);
    }
    text += '\n';
  });
}

}  // namespace

void write_stl(const WorldGeometry& geometry, OutputFile& file) {
  // Binary STL has only float32.
  if (geometry.needs_doubles) return write_text_stl(geometry, file);
  std::string header = "Binary STL from weft";
  header.resize(80, ' ');
  append_binary(header, static_cast<std::uint32_t>(geometry.triangle_count()));
  file.write(header);
  write_rows(file, geometry.triangle_count(), [&](std::size_t i, std::string& bytes) {
    const auto [normal, corners] = facet_of(geometry, i);
    append_binary(bytes,
                  std::array{normal, vector_cast<float>(corners[0]), vector_cast<float>(corners[1]),
                             vector_cast<float>(corners[2])});
    append_binary(bytes, std::uint16_t{0});
  });
}

void write_obj(const WorldGeometry& geometry, OutputFile& file) {
  file.write("# Wavefront OBJ from weft\n");
  write_rows(file, geometry.positions.size(), [&](std::size_t i, std::string& text) {
    if (geometry.needs_doubles)
      append_text(text, "v", geometry.positions[i]);
    else
      append_text(text, "v", vector_cast<float>(geometry.positions[i]));
    if (!geometry.vertex_colors.empty()) {
      const Rgba8 color = geometry.vertex_colors[i];
      append_text(text, "", vector_cast<float>(Vector3<int>{color.r, color.g, color.b}) / 255.f);
    }
    text += '\n';
  });
  write_rows(file, geometry.normals.size(), [&](std::size_t i, std::string& text) {
    append_text(text, "vn", geometry.normals[i]);
    text += '\n';
  });
  write_obj_cells(file, 'f', geometry.triangles, 3, !geometry.normals.empty());
  write_obj_cells(file, 'l', geometry.lines, 2, false);
  write_obj_cells(file, 'p', geometry.points, 1, false);
}

}  // namespace weft
