#pragma once

#include "frame/stage.h"
#include "weft/live.h"

namespace weft {

/// The layer that gives a pixel most of its colour, for a framed camera. The position is on that
/// layer's nearest surface or, in a volume, where half of its light has come from. Collective.
[[nodiscard]] std::optional<Hit> pick(const Session& session, Stage& stage, Viewing viewing, int x,
                                      int y);

}  // namespace weft
