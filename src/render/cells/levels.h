#pragma once

#include <vector>

#include "render/cells/cell_jobs.h"
#include "render/volume/palette.h"

namespace weft::cells {

/// How often an opacity halves the light.
[[nodiscard]] float halvings_of(double opacity);

/// They ascend, and cover all values. `unlit_opacity` is as in a VolumeStyle.
[[nodiscard]] std::vector<Level> levels_of(const Palette& palette, double unlit_opacity);

}  // namespace weft::cells
