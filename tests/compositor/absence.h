#pragma once

#include <functional>
#include <string>

#include "weft/compositor.h"

namespace weft::test {

enum class Absence { at_construction, at_start, in_mid_frame };

/// Collective, on 3 ranks or more. Rank 2 stays away until the others have given up. Returns what
/// this rank did wrong, if anything. `barrier` waits for all ranks, without using `ranks`.
[[nodiscard]] std::string miss_rank_two(Communicator& ranks, CompositorOptions options,
                                        Absence when, const std::function<void()>& barrier);

}  // namespace weft::test
