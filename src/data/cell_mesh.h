#pragma once

// Cells of any shape, given by their faces. Unstructured, curvilinear and rectilinear grids all
// take this one form, which is OpenFOAM's own.

#include <cstdint>
#include <vector>

#include "core/geometry.h"
#include "data/field.h"

namespace weft {

/// Boundary faces that follow one another.
struct FaceRun {
  /// The outer boundary, where the data gives it no name.
  static constexpr int unnamed = -1;
  /// Faces towards cells of another piece or rank. They are never drawn as boundary.
  static constexpr int seam = -2;

  int patch;  ///< One of those two, or an index into CellHeader::patches.
  std::uint32_t begin, end;
};

/// Faces between two cells come first, then the boundary faces. A face's points go anticlockwise,
/// seen from outside its owner. Faces need not be flat, nor cells convex.
///
/// A polygon, line or vertex cell is not solid. It owns boundary faces only: the polygon itself, a
/// face of two points for each segment, or one of a single point for each vertex.
struct CellFaces {
  std::uint32_t cell_count = 0;
  Buffer<std::uint32_t> starts;      ///< Of each face in `points`, and the end of the last.
  Buffer<std::uint32_t> points;      ///< Indices.
  Buffer<std::uint32_t> owners;      ///< For each face.
  Buffer<std::uint32_t> neighbours;  ///< For each inner face.
  Buffer<std::uint8_t> solid;        ///< For each cell, or empty if all are.
  std::vector<FaceRun> boundary;     ///< In order, covering all boundary faces.

  [[nodiscard]] std::size_t count() const { return owners.size(); }
  [[nodiscard]] std::size_t inner_count() const { return neighbours.size(); }
  /// On the host.
  [[nodiscard]] std::span<const std::uint32_t> points_of(std::size_t face) const {
    return points.span().subspan(starts[face], starts[face + 1] - starts[face]);
  }

  void move_to(Device device) {
    for (auto* indices : {&starts, &points, &owners, &neighbours}) indices->move_to(device);
    solid.move_to(device);
  }
};

/// One rank's cells, all on the host or all on the GPU. There are no ghost cells.
///
/// What a face gives must not depend on which of its cells owns it, nor on the point it starts at:
/// the two ranks of a seam, and a case's reconstructed copy, differ in both.
struct CellMesh {
  /// As in a Mesh: the same on all ranks, so that a shared point has the same bits everywhere.
  Affine to_world;
  Buffer<Vec3f> positions;
  CellFaces faces;
};

/// Tells which points of two shares are one, also where no seam says so: on a baffle, or where
/// cells touch by a corner.
struct PointNumbers {
  Buffer<std::uint64_t> numbers;  ///< For each point; may be empty for a whole piece.
  bool of_region = false;         ///< They hold in the whole region, not just in the piece.
  std::size_t unused = 0;         ///< How many of the piece's stored points no share holds.
};

/// A field on a CellMesh, as float32. What is not known is NaN.
struct CellValues {
  Field values;    ///< For each cell or each point, by its association.
  Field boundary;  ///< Optional, of a cell field: for each boundary face.
};

}  // namespace weft
