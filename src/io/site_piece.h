#pragma once

#include "io/cell_source.h"

namespace weft {

/// A share of a lattice. It gives sites and a value for each, and has no faces or points stored.
class SitePiece : public CellPiece {
 public:
  CellFaces read_faces() final { return {}; }
  Field read_points(std::size_t /*time*/) final { return {}; }
  std::vector<std::uint32_t> read_zone(std::size_t /*zone*/) final { return {}; }
};

}  // namespace weft
