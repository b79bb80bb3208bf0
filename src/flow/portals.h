#pragma once

#include "data/cell_parts.h"
#include "data/vicinity.h"
#include "flow/elements.h"

namespace weft::flow {

/// The sides of elements whose neighbours are on other ranks.
class Portals {
 public:
  /// Collective. Links the elements on both sides of each seam: directly within a rank, else by a
  /// portal. A seam that meets no other stays a wall.
  Portals(Communicator& ranks, const CellMesh& mesh, std::span<const CellPart> parts,
          Elements& elements);

  /// See Domain::hand_over().
  [[nodiscard]] std::vector<Particle> pass(Communicator& through,
                                           std::span<const Particle> leaving) const;

 private:
  struct Portal {
    Side side;
    std::uint32_t slot = 0;
    std::uint32_t twin = 0;  ///< Its number on the rank of that slot.
  };

  Vicinity vicinity_;
  std::vector<Portal> portals_;
};

}  // namespace weft::flow
