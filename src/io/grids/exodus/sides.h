#pragma once

#include "io/grids/cell_builder.h"

namespace weft::grids {

/// The nodes, from 1, of a side of a cell, by Exodus's numbering from 1. Empty if it has no such
/// side. The first two sides of a shell are its faces, and its edges follow.
[[nodiscard]] std::vector<std::int32_t> nodes_of_side(const CellList& cells, std::size_t cell,
                                                      bool is_shell, int side);

}  // namespace weft::grids
