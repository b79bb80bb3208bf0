#pragma once

#include "core/inline.h"
#include "weft/image.h"

namespace weft {

/// Smaller depths are nearer; this or more means that nothing was drawn.
inline constexpr float empty_depth = 1.f;

/// What lies behind less transmittance than this is not drawn.
inline constexpr float faintest_transmittance = 1.f / 1024;

}  // namespace weft
