#pragma once

#include "io/source.h"

namespace weft {

/// A regular grid as cells of any shape, in one piece a rank. That takes over 100 bytes a cell.
[[nodiscard]] std::unique_ptr<CellSource> cells_of_grid(const DataSpec& spec, int ranks);

}  // namespace weft
