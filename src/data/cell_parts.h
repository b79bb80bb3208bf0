#pragma once

// A rank's mesh is made of parts, each a piece of the data or a share of one. All on the host.

#include "data/cell_mesh.h"

namespace weft {

struct IndexRange {
  std::uint32_t begin = 0, end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// Where a part lies in its rank's mesh.
struct CellPart {
  IndexRange cells, points;
  IndexRange boundary;  ///< Of its faces.
  std::size_t piece = 0;
  int region = 0;
  /// Its piece may touch another where the faces do not say so.
  bool hides_seams = false;
};

/// Puts the faces of the parts one after another, and sets the ranges of `parts`. The sizes of
/// their `points` are given.
[[nodiscard]] CellFaces join(std::vector<CellFaces> faces, std::span<CellPart> parts);

/// Some cells as a mesh of their own, and where its elements came from.
struct CellSubset {
  CellFaces faces;
  std::vector<std::uint32_t> cells, points;
  /// Counted from the first boundary face. The faces that follow these were inner ones.
  std::vector<std::uint32_t> boundary;
};

[[nodiscard]] CellSubset select_cells(const CellFaces& faces, std::span<const std::uint8_t> kept);

}  // namespace weft
