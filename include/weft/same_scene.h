#pragma once

#include "weft/communicator.h"
#include "weft/scene.h"

namespace weft {

/// Collective. Throws on all ranks unless they have the same valid scene: different ones give a
/// wrong picture, or leave ranks waiting. The paths of files may differ, as those of local copies
/// do.
void require_same_scene(Communicator& ranks, const Scene& scene);

}  // namespace weft
