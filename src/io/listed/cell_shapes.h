#pragma once

// What VTK's cell types look like, by their corners.

#include <array>
#include <span>

#include "io/listed_cells.h"

namespace weft::listed {

using Points = std::span<const std::uint32_t>;

struct Shape {
  enum Kind : std::uint8_t { unknown, empty, dots, line, polygon, pixel, strip, fixed, polyhedron };
  struct Face {
    std::uint8_t size;
    std::array<std::uint8_t, 6> corners;
  };

  Kind kind = unknown;
  std::uint8_t corners = 0;   ///< 0 if there may be any number.
  bool higher_order = false;  ///< Further points follow the corners.

  // A fixed solid rises from its base, which is anticlockwise from above, to a top or an apex.
  std::uint8_t sides = 0;
  std::array<std::uint8_t, 6> base{}, top{};
  std::uint8_t face_count = 0;
  std::array<Face, 8> faces{};

  [[nodiscard]] bool solid() const { return kind >= fixed; }
};

using Ring = std::array<std::uint8_t, 6>;

constexpr Shape solid_between(std::uint8_t sides, const Ring& base, const Ring& top) {
  const bool apex = top[0] == top[1];
  Shape shape{Shape::fixed, static_cast<std::uint8_t>(apex ? sides + 1 : 2 * sides),
              false,        sides,
              base,         top};
  Shape::Face bottom{sides};
  for (int i = 0; i < sides; ++i) {
    const int next = (i + 1) % sides;
    bottom.corners[i] = base[(sides - i) % sides];
    shape.faces[shape.face_count++] = {static_cast<std::uint8_t>(apex ? 3 : 4),
                                       {base[i], base[next], top[next], top[i]}};
  }
  shape.faces[shape.face_count++] = bottom;
  if (!apex) shape.faces[shape.face_count++] = {sides, top};
  return shape;
}

constexpr Shape pyramid(std::uint8_t sides) {
  return solid_between(sides, {0, 1, 2, 3}, {sides, sides, sides, sides});
}

constexpr Shape prism(std::uint8_t sides) {
  Ring top{};
  for (int i = 0; i < sides; ++i) top[i] = static_cast<std::uint8_t>(sides + i);
  return solid_between(sides, {0, 1, 2, 3, 4, 5}, top);
}

/// By VTK's type number.
extern const std::array<Shape, 256> shapes;

/// Throws unless the cells' types, counts and indices are possible. All else here relies on that.
void check_cells(const CellList& cells);

/// All that is listed for a cell.
[[nodiscard]] inline Points entry_of(const CellList& cells, std::size_t cell) {
  return {cells.points.data() + cells.starts[cell], cells.points.data() + cells.starts[cell + 1]};
}

/// Of a cell that is not a polyhedron.
[[nodiscard]] inline Points corners_of(Points entry, const Shape& shape) {
  if (shape.corners > 0) return entry.first(shape.corners);
  return shape.higher_order ? entry.first(entry.size() / 2) : entry;
}

/// Calls `use(points)` for each face in a polyhedron's entry, as it is listed.
template <class Index, class Use>
void for_each_listed_face(std::span<Index> entry, const Use& use) {
  for (std::size_t at = 1; at < entry.size(); at += 1 + entry[at])
    use(entry.subspan(at + 1, entry[at]));
}

/// Calls `use(point)` for each corner, maybe several times.
template <class Use>
void for_each_corner(const CellList& cells, std::size_t cell, const Use& use) {
  const Shape& shape = shapes[cells.types[cell]];
  const auto use_all = [&](Points points) {
#pragma GCC unroll 4
    for (const std::uint32_t point : points) use(point);
  };
  if (shape.kind == Shape::polyhedron)
    for_each_listed_face(entry_of(cells, cell), use_all);
  else
    use_all(corners_of(entry_of(cells, cell), shape));
}

/// What is left of a polygon without its collapsed edges, or nothing if it has no area then. It
/// lasts until this thread's next call.
[[nodiscard]] Points without_collapsed_edges(Points polygon);

[[nodiscard]] inline bool may_be_collapsed(Points polygon) {
  if (polygon.size() < 3) return true;
  bool repeats = polygon.front() == polygon.back();
  for (std::size_t i = 1; i < polygon.size(); ++i) repeats |= polygon[i] == polygon[i - 1];
  return repeats || (polygon.size() == 4 && (polygon[0] == polygon[2] || polygon[1] == polygon[3]));
}

/// Calls `use(points)` for each face that has not collapsed, as CellFaces defines them.
template <class Use>
void for_each_face(const CellList& cells, std::size_t cell, const Use& use) {
  const Shape& shape = shapes[cells.types[cell]];
  const Points entry = entry_of(cells, cell);
  const auto use_polygon = [&](Points polygon) {
    if (may_be_collapsed(polygon)) polygon = without_collapsed_edges(polygon);
    if (!polygon.empty()) use(polygon);
  };
  if (shape.kind == Shape::fixed) {
    std::array<std::uint32_t, 6> points;
    for (const Shape::Face& face : std::span(shape.faces).first(shape.face_count)) {
      for (int i = 0; i < 4; ++i) points[i] = entry[face.corners[i]];
      for (int i = 4; i < face.size; ++i) points[i] = entry[face.corners[i]];
      use_polygon({points.data(), face.size});
    }
    return;
  }
  const Points p = corners_of(entry, shape);
  switch (shape.kind) {
    case Shape::polyhedron: return for_each_listed_face(entry, use_polygon);
    case Shape::polygon: return use_polygon(p);
    case Shape::pixel: return use_polygon(std::array{p[0], p[1], p[3], p[2]});
    case Shape::strip:
      for (std::size_t i = 0; i + 2 < p.size(); ++i)
        use_polygon(std::array{p[i + i % 2], p[i + 1 - i % 2], p[i + 2]});
      return;
    case Shape::line:
      for (std::size_t i = 0; i + 1 < p.size(); ++i)
        if (p[i] != p[i + 1]) use(p.subspan(i, 2));
      return;
    case Shape::dots:
      for (std::size_t i = 0; i < p.size(); ++i) use(p.subspan(i, 1));
      return;
    default: return;
  }
}

}  // namespace weft::listed
