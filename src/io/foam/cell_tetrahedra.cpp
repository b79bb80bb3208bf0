#include "io/foam/cell_tetrahedra.h"

#include <cmath>

#include "io/foam/mesh_share.h"

namespace weft::foam {

CellTetrahedra::CellTetrahedra(const StoredMesh& mesh)
    : faces_(read_whole(mesh).faces), points_(mesh.points.size) {
  read_reals(mesh.points, {0, mesh.points.size}, 3, reinterpret_cast<double*>(points_.data()));
  find_centroids(faces_.cell_count);
}

std::uint32_t CellTetrahedra::size_of(std::size_t face) const {
  return faces_.starts[face + 1] - faces_.starts[face];
}

const Vec3& CellTetrahedra::point(std::size_t face, std::size_t corner) const {
  return points_[faces_.points[faces_.starts[face] + corner % size_of(face)]];
}

CellTetrahedra::FaceShape CellTetrahedra::shape_of(std::size_t face) const {
  Vec3 mean{}, moment{}, area{};
  for (std::size_t i = 0; i < size_of(face); ++i) mean = mean + point(face, i) / size_of(face);
  double total = 0;
  for (std::size_t i = 0; i < size_of(face); ++i) {
    const Vec3 &a = point(face, i), &b = point(face, i + 1);
    const Vec3 part = cross(b - a, mean - a) / 2;
    const double size = std::sqrt(dot(part, part));
    moment = moment + (a + b + mean) * (size / 3);
    area = area + part;
    total += size;
  }
  return {total > 0 ? moment / total : mean, area};
}

/// Of the pyramids between each face and the mean of the faces' centroids.
void CellTetrahedra::find_centroids(std::size_t cell_count) {
  const auto for_each_side = [&](const auto& visit) {
    for (std::size_t face = 0; face < faces_.count(); ++face) {
      const FaceShape shape = shape_of(face);
      visit(faces_.owners[face], shape.centroid, shape.area);
      if (face < faces_.inner_count()) visit(faces_.neighbours[face], shape.centroid, -shape.area);
    }
  };
  struct Mean {
    Vec3 sum{};
    double weight = 0;

    void add(const Vec3& value, double its_weight) {
      sum = sum + value * its_weight;
      weight += its_weight;
    }
    [[nodiscard]] Vec3 value() const { return sum / weight; }
  };
  std::vector<Mean> apexes(cell_count), pyramids(cell_count);
  for_each_side(
      [&](auto cell, const Vec3& centroid, const Vec3&) { apexes[cell].add(centroid, 1); });
  for_each_side([&](auto cell, const Vec3& centroid, const Vec3& area) {
    const Vec3 apex = apexes[cell].value();
    pyramids[cell].add(centroid * 0.75 + apex * 0.25, dot(area, centroid - apex));
  });
  for (std::size_t cell = 0; cell < cell_count; ++cell)
    centroids_.push_back((pyramids[cell].weight != 0 ? pyramids : apexes)[cell].value());
}

/// The first corner whose fan turns no tetrahedron inside out, on either side.
std::size_t CellTetrahedra::fan_corner(std::size_t face) const {
  const auto is_sound = [&](std::size_t corner) {
    const Vec3& base = point(face, corner);
    for (std::size_t i = 1; i + 1 < size_of(face); ++i) {
      const Vec3 normal = cross(point(face, corner + i) - base, point(face, corner + i + 1) - base);
      if (dot(normal, base - centroids_[faces_.owners[face]]) <= 0) return false;
      if (face < faces_.inner_count() &&
          dot(normal, base - centroids_[faces_.neighbours[face]]) >= 0)
        return false;
    }
    return true;
  };
  for (std::size_t corner = 0; corner < size_of(face); ++corner)
    if (is_sound(corner)) return corner;
  return 0;
}

std::optional<std::array<Vec3, 4>> CellTetrahedra::corners(std::uint64_t cell, std::uint64_t face,
                                                           std::uint64_t triangle) const {
  if (face >= faces_.count() || triangle < 1 || triangle > size_of(face) - 2) return std::nullopt;
  const bool owns = faces_.owners[face] == cell;
  if (!owns && (face >= faces_.inner_count() || faces_.neighbours[face] != cell))
    return std::nullopt;
  const std::size_t base = fan_corner(face);
  return std::array{centroids_[cell], point(face, base), point(face, base + triangle + !owns),
                    point(face, base + triangle + owns)};
}

}  // namespace weft::foam
