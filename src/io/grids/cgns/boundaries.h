#pragma once

#include "io/grids/cgns/zone.h"
#include "io/listed_cells.h"

namespace weft::grids {

/// The faces or edges of a zone's boundary conditions, as cells on the zone's points.
struct CgnsSides {
  CellList cells;
  std::vector<std::uint32_t> owners;  ///< The zone's cell behind each, or one that it lacks.
};

/// `patches` has the number for each of the zone's boundaries.
[[nodiscard]] CgnsSides read_sides(const CgnsNode& node, const CgnsZone& zone,
                                   const std::vector<int>& patches);

}  // namespace weft::grids
