#pragma once

#include <span>
#include <vector>

#include "core/geometry.h"
#include "weft/communicator.h"

namespace weft {

/// Another box that touches one of this rank's.
struct Contact {
  int own = 0;  ///< Which of this rank's.
  int rank = 0;
  Bounds box;
};

/// Collective. Finds all contacts of this rank's boxes, by ascending rank, those among themselves
/// too. No rank sees all boxes: they meet in the cells of a grid that is shared out among the
/// ranks.
[[nodiscard]] std::vector<Contact> find_contacts(Communicator& ranks, std::span<const Bounds> mine);

}  // namespace weft
