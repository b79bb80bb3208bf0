#pragma once

#include <array>

#include "weft/communicator.h"

namespace weft {

/// Collective.
[[nodiscard]] inline bool is_same_on_all(Communicator& ranks, double value) {
  std::array least{value, -value};
  ranks.reduce(least, Communicator::Reduction::min);
  return least[0] == -least[1];
}

}  // namespace weft
