#pragma once

#include "frame/session.h"

namespace weft {

/// Places each rank's share (core/gpu_share.h) on a GPU, without starting it, unless that has been
/// done. If any rank has no GPU, none is placed, and all get the reason. Collective among `ranks`,
/// which should include all that run on the same nodes.
[[nodiscard]] std::string place_on_gpus(const Session& session, Communicator& ranks);

/// Tells the user, once each, that data is streamed and that the GPU's memory has overflowed.
void note_gpu_shortage(const Session& session);

}  // namespace weft
