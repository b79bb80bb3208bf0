#pragma once

#include <optional>
#include <vector>

#include "data/cell_mesh.h"
#include "io/foam/boundary.h"
#include "io/foam/list.h"

namespace weft::foam {

/// A subdomain's polyMesh files, with their sizes checked against each other but no values read.
struct StoredMesh {
  StoredMesh(const CaseCopy& copy, int subdomain, const MeshFolders& folders);

  List points, owners, neighbours;
  List faces;  ///< Or, in a faceCompactList, where each starts in `corners`.
  std::optional<List> corners;
  std::vector<BoundaryPatch> patches;  ///< Those with faces. They cover all but the inner faces.
  std::uint64_t face_count = 0, inner_count = 0;
  std::uint64_t noted_cell_count = 0;  ///< What the header's note claims, if anything.

  [[nodiscard]] Polygons read_faces(const Selection& wanted) const;
  /// From `owners` or `neighbours`.
  [[nodiscard]] Buffer<std::uint32_t> read_cells(const List& list, const Selection& wanted) const;
};

[[nodiscard]] List pass_points(Scanner in);

/// What the note in an owner file's header says of the number of cells, or 0.
[[nodiscard]] std::uint64_t noted_cell_count_of(const Document& owner);

}  // namespace weft::foam
