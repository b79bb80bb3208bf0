#pragma once

#include "core/lanes.h"

namespace weft::WEFT_TARGET {

/// Asks for what a loop will need `distance` bytes on, which the hardware does not do across pages.
WEFT_KERNEL void read_ahead([[maybe_unused]] const std::byte* at,
                            [[maybe_unused]] int distance = 2048) {
#if WEFT_LANES > 1
  __builtin_prefetch(at + distance);
#endif
}

}  // namespace weft::WEFT_TARGET
