#pragma once

#include "data/mesh.h"

namespace weft {

/// Gives a whole host mesh smooth normals unless it has its own. Vertices on a crease are split, so
/// that a machined part keeps its edges. The order of primitives stays.
void add_normals(Mesh& mesh);

}  // namespace weft
