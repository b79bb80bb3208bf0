#pragma once

#include "weft/communicator.h"
#include "weft/scene.h"

namespace weft {

/// Collective. Throws on all ranks unless they have the same valid scene. Ranks that draw different
/// ones would give a wrong picture, or wait for each other.
void require_same_scene(Communicator& ranks, const Scene& scene);

}  // namespace weft
