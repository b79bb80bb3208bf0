#pragma once

#include "data/cell_mesh.h"
#include "data/lattice/site_lattice.h"

namespace weft {

/// A rank's sites as cells of any shape, in the lattice's order. Faces towards other ranks' are
/// seams.
struct SiteCells {
  CellFaces faces;
  Buffer<SiteIndex> corners;  ///< For each point, in the lattice's space.
};

/// `patches` is that of the Sites that the lattice was made of.
[[nodiscard]] SiteCells cells_of(const SiteLattice& lattice,
                                 std::span<const std::uint16_t> patches);

/// They join cells of different ranks that touch only by an edge or a corner.
[[nodiscard]] PointNumbers numbers_of(std::span<const SiteIndex> corners);

}  // namespace weft
