#pragma once

#include "data/field.h"
#include "data/lattice/site_lattice.h"

namespace weft {

/// The components of a float32 field of the sites, on the host, at points of the world: those of
/// the point's site, or else interpolated between the centres of the sites around it that have
/// values. NaN outside the fluid. Collective, and the same on all ranks.
[[nodiscard]] std::vector<double> sample_sites(Communicator& ranks, const SiteLattice& lattice,
                                               const Field& field, bool interpolate,
                                               std::span<const Vec3> points);

}  // namespace weft
