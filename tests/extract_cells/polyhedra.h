#pragma once

// Small meshes of awkward cells, and a way to deal them out with every number shuffled.

#include <algorithm>
#include <numeric>

#include "extract/cells/surfaces.h"
#include "support/meshes.h"
#include "support/support.h"

namespace weft::test {

using Numbers = std::vector<std::uint32_t>;

struct Polyhedra {
  struct Face {
    Numbers points;
    int owner, neighbour = -1;
    int patch = FaceRun::unnamed;
  };
  std::vector<Vec3f> points;
  std::vector<Face> faces;
  int cells = 0;
  bool solid = true;
};

/// The unit cube as 8^3 boxes that are joined at random into cells of up to `most`. Inner points
/// move by up to `jitter` of a box. The side at the low end of axis `a` is patch `2 * a`.
inline Polyhedra lumps(std::mt19937& random, int most, float jitter) {
  constexpr int n = 8;
  const auto box = [](const Index3& p) { return p.x + n * (p.y + n * p.z); };
  const auto point = [](const Index3& p) {
    return static_cast<std::uint32_t>(p.x + (n + 1) * (p.y + (n + 1) * p.z));
  };
  Polyhedra all;
  std::vector<int> cell_of(std::size_t{n} * n * n, -1);
  for (int first = 0; first < n * n * n; ++first) {
    if (cell_of[first] >= 0) continue;
    Index3 at{first % n, first / n % n, first / n / n};
    for (int step = 0; step < most; ++step) {
      if (cell_of[box(at)] >= 0 && cell_of[box(at)] != all.cells) break;
      cell_of[box(at)] = all.cells;
      std::int64_t& along = at[static_cast<int>(random() % 3)];
      along = std::clamp<std::int64_t>(along + (random() % 4 == 0 ? -1 : 1), 0, n - 1);
    }
    ++all.cells;
  }
  std::uniform_real_distribution<float> shift(-jitter, jitter);
  for (int i = 0; i < (n + 1) * (n + 1) * (n + 1); ++i) {
    const Index3 at{i % (n + 1), i / (n + 1) % (n + 1), i / (n + 1) / (n + 1)};
    Vec3f position = vector_cast<float>(at);
    for (int axis = 0; axis < 3; ++axis) {
      if (at[axis] % n != 0) position[axis] += shift(random);
      Index3 u{}, v{}, w{};
      u[(axis + 1) % 3] = v[(axis + 2) % 3] = w[axis] = 1;
      if (dot(at, u) == n || dot(at, v) == n) continue;
      Polyhedra::Face face{{point(at), point(at + u), point(at + u + v), point(at + v)},
                           at[axis] > 0 ? cell_of[box(at - w)] : -1,
                           at[axis] < n ? cell_of[box(at)] : -1,
                           2 * axis + (at[axis] == n)};
      if (face.owner < 0) std::swap(face.owner, face.neighbour), std::ranges::reverse(face.points);
      if (face.owner != face.neighbour) all.faces.push_back(face);
    }
    all.points.push_back(position / n);
  }
  return all;
}

/// The unit square as a polygon in the shape of a U, with a point in the middle of a straight side,
/// and the polygon that fills it.
inline Polyhedra notched_sheet() {
  Polyhedra sheet{.cells = 2, .solid = false};
  for (const auto& [x, y] :
       {Vec2f{0, 0}, {2, 0}, {4, 0}, {4, 4}, {3, 4}, {3, 1}, {1, 1}, {1, 4}, {0, 4}})
    sheet.points.push_back({x / 4, y / 4, 0});
  sheet.faces = {{{0, 1, 2, 3, 4, 5, 6, 7, 8}, 0}, {{7, 6, 5, 4}, 1}};
  return sheet;
}

/// The same, drawn out to the unit cube.
inline Polyhedra notched_prisms() {
  Polyhedra prisms = notched_sheet();
  prisms.solid = true;
  for (std::uint32_t i = 0; i < 9; ++i) {
    prisms.points.push_back(prisms.points[i] + Vec3f{0, 0, 1});
    prisms.faces.push_back({{i, (i + 1) % 9, (i + 1) % 9 + 9, i + 9}, 0, i >= 4 && i < 7 ? 1 : -1});
  }
  prisms.faces.push_back({{4, 7, 16, 13}, 1});
  for (int cell = 0; cell < 2; ++cell) {
    prisms.faces.push_back(Polyhedra::Face(prisms.faces[cell]));
    for (std::uint32_t& point : prisms.faces.back().points) point += 9;
    std::ranges::reverse(prisms.faces[cell].points);
  }
  return prisms;
}

using PointFormula = std::function<double(const Vec3&)>;

/// One rank's cells, on a device.
struct Share {
  CellMesh mesh;
  CellSelection two_in_three;
  CellValues at_points;  ///< The formula.
  CellValues positions;
  CellValues numbers;  ///< Each cell's in the whole; on patch 0 the boundary value is -1.

  [[nodiscard]] std::vector<const CellValues*> fields() const { return {&at_points, &numbers}; }
};

/// The seed sets the numbering, each face's owner and its first point.
inline Share share_of(Device device, const Polyhedra& all, const PointFormula& formula,
                      int rank = 0, int ranks = 1, int seed = 0) {
  std::mt19937 random(seed + rank);
  const auto shuffled = [&](std::size_t count) {
    Numbers order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    return order;
  };
  const auto is_mine = [&](int cell) {
    return cell >= 0 && static_cast<int>(noise(seed)({cell, 0, 0})) % ranks == rank;
  };
  Numbers new_cell(all.cells), new_point(all.points.size());
  std::vector<double> numbers, values, coordinates, boundary;
  std::vector<std::uint8_t> chosen, across;
  for (const std::uint32_t cell : shuffled(all.cells)) {
    if (!is_mine(static_cast<int>(cell))) continue;
    new_cell[cell] = numbers.size();
    numbers.push_back(cell), chosen.push_back(cell % 3 != 0);
  }
  std::vector<Vec3f> positions;
  for (const std::uint32_t point : shuffled(all.points.size())) {
    new_point[point] = positions.size();
    const Vec3f& at = positions.emplace_back(all.points[point]);
    values.push_back(formula(vector_cast<double>(at)));
    coordinates.insert(coordinates.end(), {at.x, at.y, at.z});
  }

  Share share;
  CellFaces& faces = share.mesh.faces;
  Numbers starts{0}, points, owners, neighbours;
  for (const bool inner : {true, false})
    for (const std::uint32_t index : shuffled(all.faces.size())) {
      Polyhedra::Face face = all.faces[index];
      if (is_mine(face.neighbour) && (!is_mine(face.owner) || random() % 2 == 0))
        std::swap(face.owner, face.neighbour), std::ranges::reverse(face.points);
      if (!is_mine(face.owner) || is_mine(face.neighbour) != inner) continue;
      const std::size_t first = face.points.size() > 2 ? random() : 0;
      for (std::size_t i = 0; i < face.points.size(); ++i)
        points.push_back(new_point[face.points[(first + i) % face.points.size()]]);
      const auto number = static_cast<std::uint32_t>(owners.size());
      starts.push_back(points.size()), owners.push_back(new_cell[face.owner]);
      if (inner) {
        neighbours.push_back(new_cell[face.neighbour]);
        continue;
      }
      const int patch = face.neighbour < 0 ? face.patch : FaceRun::seam;
      faces.boundary.push_back({patch, number, number + 1});
      across.push_back(face.neighbour % 3 != 0), boundary.push_back(patch == 0 ? -1 : NAN);
    }
  faces.cell_count = numbers.size();
  faces.starts = to_buffer(starts), faces.points = to_buffer(points);
  faces.owners = to_buffer(owners), faces.neighbours = to_buffer(neighbours);
  faces.solid = to_buffer(std::vector<std::uint8_t>(all.solid ? 0 : numbers.size()));
  faces.move_to(device);
  share.mesh.positions = to_buffer(positions, device);
  share.two_in_three = {to_buffer(chosen, device), to_buffer(across, device)};
  share.at_points = {field_of({"formula"}, values)};
  share.positions = {field_of({"position", Association::point, 3}, coordinates)};
  share.numbers = {field_of({"number", Association::cell}, numbers),
                   field_of({"number", Association::cell}, boundary)};
  for (CellValues* field : {&share.at_points, &share.positions, &share.numbers})
    field->values.values.move_to(device), field->boundary.values.move_to(device);
  return share;
}

inline double slope(const Vec3& p) { return p.x + 2 * p.y + 3 * p.z; }

inline Mesh on_host(Mesh mesh) {
  mesh.move_to(Device::scalar);
  return mesh;
}

}  // namespace weft::test
