#pragma once

#include <array>
#include <optional>
#include <vector>

#include "io/foam/stored_mesh.h"

namespace weft::foam {

/// The tetrahedra in which OpenFOAM places particles: a cell's centroid and a triangle of a fan
/// over one of its faces.
class CellTetrahedra {
 public:
  explicit CellTetrahedra(const StoredMesh& mesh);

  /// Triangles count from 1. Empty if there is no such tetrahedron.
  [[nodiscard]] std::optional<std::array<Vec3, 4>> corners(std::uint64_t cell, std::uint64_t face,
                                                           std::uint64_t triangle) const;

 private:
  struct FaceShape {
    Vec3 centroid, area;
  };

  [[nodiscard]] std::uint32_t size_of(std::size_t face) const;
  /// `corner` wraps round.
  [[nodiscard]] const Vec3& point(std::size_t face, std::size_t corner) const;
  [[nodiscard]] FaceShape shape_of(std::size_t face) const;
  [[nodiscard]] std::size_t fan_corner(std::size_t face) const;
  void find_centroids(std::size_t cell_count);

  CellFaces faces_;
  Buffer<Vec3> points_;
  std::vector<Vec3> centroids_;
};

}  // namespace weft::foam
