#pragma once

#include "data/lattice/site_lattice.h"

namespace weft {

/// Sets the walls, normals and thickness of a lattice that has its blocks. Ranks whose
/// blocks touch trade a bit for each place of those blocks. Collective.
void find_walls(Communicator& ranks, SiteLattice& lattice, const std::string& path);

}  // namespace weft
