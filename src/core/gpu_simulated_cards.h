#pragma once

#include "core/gpu_cards.h"

namespace weft::gpu {

/// With all of their memory free.
[[nodiscard]] std::vector<Card> simulated_cards();

}  // namespace weft::gpu
