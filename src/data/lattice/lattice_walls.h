#pragma once

#include "data/lattice/site_lattice.h"

namespace weft {

/// Sets the walls, normals and thickness of a lattice of which this rank has `sites`. Ranks whose
/// blocks touch trade a bit for each place of those blocks. Collective.
void find_walls(Communicator& ranks, SiteLattice& lattice, std::size_t sites,
                const std::string& path);

}  // namespace weft
