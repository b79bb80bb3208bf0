#pragma once

#include "data/cell_mesh.h"

namespace weft::flow {

/// Gives the polygons of a flat mesh a little thickness along `axis`, so that they are searched as
/// any cells are. The points come twice, one copy after the other. Cells meet only in seams.
[[nodiscard]] CellMesh thickened(const CellMesh& flat, int axis);

}  // namespace weft::flow
