// Two choices are free in such a table. Where a face has two opposite corners above, the surface
// keeps them apart; and a polygon is split into the triangles of most area. Together they give
// areas within 0.03% of VTK's, even on noisy scans and labels.

#include "extract/cell_cases.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/geometry.h"

namespace weft {
namespace {

constexpr int none = -1;
constexpr int longest_polygon = 7;

/// For each edge, the next one round its polygon.
using Links = std::array<int, edges_of_a_cell>;

int edge_between(int corner, int other) {
  const int axis = std::countr_zero(static_cast<unsigned>(corner ^ other));
  return 4 * axis + (corner >> (axis + 1) % 3 & 1) + 2 * (corner >> (axis + 2) % 3 & 1);
}

Vec3 middle_of(int edge) {
  const int corner = first_corner(edge);
  Vec3 middle = vector_cast<double>(Index3{corner & 1, corner >> 1 & 1, corner >> 2});
  middle[edge / 4] = 0.5;
  return middle;
}

bool share_a_face(const Vec3& a, const Vec3& b) {
  return (a.x == b.x && a.x != 0.5) || (a.y == b.y && a.y != 0.5) || (a.z == b.z && a.z != 0.5);
}

/// Goes round a face, counter-clockwise from outside, and links each way up to the next way down.
void link_face(int above, int axis, int side, Links& links) {
  const int u = 1 << (axis + 1) % 3;
  const int v = 1 << (axis + 2) % 3;
  const std::array ring = side == 1 ? std::array{0, u, u | v, v} : std::array{0, v, u | v, u};
  const auto corner = [&](int i) { return ring[i % 4] | side << axis; };
  const auto is_above = [&](int i) { return (above >> corner(i) & 1) != 0; };
  for (int up = 0; up < 4; ++up) {
    if (is_above(up) || !is_above(up + 1)) continue;
    int down = up + 1;
    while (is_above(down + 1)) ++down;
    links[edge_between(corner(up), corner(up + 1))] = edge_between(corner(down), corner(down + 1));
  }
}

class Polygon {
 public:
  /// Takes the polygon through `edge` out of `links`.
  Polygon(Links& links, int edge) {
    for (; links[edge] != none; edge = std::exchange(links[edge], none)) {
      middles_[size_] = middle_of(edge);
      edges_[size_++] = edge;
    }
    for (int span = 2; span < size_; ++span)
      for (int first = 0; first + span < size_; ++first) choose_apex(first, first + span);
  }

  void add_triangles_to(CellCase& cell) const { add_triangles(0, size_ - 1, cell); }

 private:
  [[nodiscard]] bool is_side(int first, int last) const {
    return last - first == 1 || last - first == size_ - 1;
  }

  /// Finds the best split of the part from `first` to `last`, given those of all shorter parts.
  void choose_apex(int first, int last) {
    double& best = area_[first][last] = -infinity;
    // A diagonal in a face could coincide with one of the neighbour's.
    if (!is_side(first, last) && share_a_face(middles_[first], middles_[last])) return;
    for (int apex = first + 1; apex < last; ++apex) {
      const Vec3 normal = cross(middles_[apex] - middles_[first], middles_[last] - middles_[first]);
      const double area = area_[first][apex] + area_[apex][last] + std::sqrt(dot(normal, normal));
      if (area <= best + 1e-9) continue;
      best = area;
      apex_[first][last] = apex;
    }
  }

  void add_triangles(int first, int last, CellCase& cell) const {
    if (last - first < 2) return;
    const int apex = apex_[first][last];
    std::ranges::copy(std::array{edges_[first], edges_[apex], edges_[last]},
                      std::begin(cell.edges) + std::ptrdiff_t{3} * cell.primitives);
    cell.edge_flags[cell.primitives++] =
        is_side(first, apex) | is_side(apex, last) << 1 | is_side(first, last) << 2;
    add_triangles(first, apex, cell);
    add_triangles(apex, last, cell);
  }

  int size_ = 0;
  std::uint8_t edges_[longest_polygon]{};
  Vec3 middles_[longest_polygon]{};
  double area_[longest_polygon][longest_polygon]{};
  int apex_[longest_polygon][longest_polygon]{};
};

CellCases make_triangle_cases() {
  CellCases cases{.corners = 3};
  for (int above = 0; above < 256; ++above) {
    Links links;
    links.fill(none);
    for (int face = 0; face < 6; ++face) link_face(above, face / 2, face % 2, links);
    for (int edge = 0; edge < edges_of_a_cell; ++edge)
      if (links[edge] != none) Polygon(links, edge).add_triangles_to(cases.of[above]);
  }
  return cases;
}

CellCases make_line_cases(int axis) {
  CellCases cases{.corners = 2};
  for (int above = 0; above < 256; ++above) {
    Links links;
    links.fill(none);
    link_face(above, axis, 0, links);
    CellCase& cell = cases.of[above];
    std::uint8_t* next = cell.edges;
    for (int edge = 0; edge < edges_of_a_cell; ++edge) {
      if (links[edge] == none) continue;
      *next++ = edge;
      *next++ = links[edge];
      ++cell.primitives;
    }
  }
  return cases;
}

}  // namespace

const CellCases& triangle_cases() {
  static const CellCases cases = make_triangle_cases();
  return cases;
}

const CellCases& line_cases(int axis) {
  static const std::array cases{make_line_cases(0), make_line_cases(1), make_line_cases(2)};
  return cases[axis];
}

}  // namespace weft
