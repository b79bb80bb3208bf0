#pragma once

#include <vector>

#include "weft/rect.h"

namespace weft {

/// The pieces in which a picture is drawn, row by row from the top left, for part_of(). It is one
/// piece unless it is too large to be drawn at once, or would take much memory.
[[nodiscard]] std::vector<Rect> pieces_of(Extent size);

}  // namespace weft
