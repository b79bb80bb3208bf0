#pragma once

#include <string_view>
#include <vector>

#include "weft/scene.h"

namespace weft {

/// Stops with values from 0 to 1. Throws for a name that colormap_names() does not list.
[[nodiscard]] std::vector<ColorStop> colormap_stops(std::string_view name);

}  // namespace weft
