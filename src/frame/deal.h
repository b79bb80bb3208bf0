#pragma once

#include <span>

#include "io/cell_source.h"

namespace weft {

/// Each rank's shares of pieces with the given weights, ascending. Whoever has a share reads much
/// of its piece, so a piece is split only if it is far heavier than a rank's due, or ranks would be
/// left without work.
[[nodiscard]] std::vector<std::vector<PieceShare>> deal(std::span<const double> weights, int ranks);

}  // namespace weft
