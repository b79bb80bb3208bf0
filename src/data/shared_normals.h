#pragma once

#include "data/mesh.h"
#include "weft/communicator.h"

namespace weft {

/// Collective. Gives each rank's part of a surface, on the host, the normals that add_normals()
/// would give the whole. Vertices in one position count as one, whichever ranks have them.
void add_shared_normals(Communicator& ranks, Mesh& mine);

}  // namespace weft
