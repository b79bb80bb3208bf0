#pragma once

#include <memory>

#include "weft/communicator.h"

namespace weft {

/// A communicator of one rank.
[[nodiscard]] std::unique_ptr<Communicator> lone_rank();

}  // namespace weft
