#pragma once

#include <vector>

#include "io/foam/stored_mesh.h"

namespace weft::foam {

/// Which of a stored mesh's cells, points and boundary faces a share holds.
struct ShareOrigin {
  struct PatchPart {
    BoundaryPatch patch;
    Selection faces;  ///< Counted from the patch's first.
  };

  std::uint64_t stored_cells = 0, stored_points = 0;
  std::uint64_t first_cell = 0, end_cell = 0;
  Selection points;
  /// In the order of the share's boundary faces. Those towards other shares come last.
  std::vector<PatchPart> patches;
};

struct MeshShare {
  CellFaces faces;  ///< Without `boundary`.
  ShareOrigin origin;
};

/// All faces, by their stored numbers, even those of a patch that repeats another.
[[nodiscard]] MeshShare read_whole(const StoredMesh& mesh);

/// Part `part` of `parts` ranges of cells. It looks through all owners and neighbours, but holds
/// and decodes only what belongs to these cells.
[[nodiscard]] MeshShare read_share(const StoredMesh& mesh, int part, int parts);

}  // namespace weft::foam
