#pragma once

#include <vector>

#include "render/volume/palette.h"

namespace weft::cells {

/// How often an opacity halves the light.
[[nodiscard]] float halvings_of(double opacity);

/// Ascending values between which the palette changes so little that one sample stands for any
/// stretch of a ray. The first and last are infinite.
[[nodiscard]] std::vector<float> levels_of(const Palette& palette);

}  // namespace weft::cells
