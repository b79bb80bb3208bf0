#pragma once

#include "data/grid.h"

namespace weft {

/// One component, or the magnitude, of a field as a scalar field. A component keeps its type. Host
/// only.
[[nodiscard]] Field scalar_of(const Field& field, int component);

/// Gives each of brick.stored_points() the mean of the cells that touch it. Host only.
[[nodiscard]] Field cells_to_points(const Brick& brick, const Field& cell_field);

}  // namespace weft
