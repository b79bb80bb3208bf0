#include "weft/gpus.h"

#include "core/error.h"
#include "core/gpu.h"
#include "core/gpu_cards.h"

namespace weft {

int visible_gpus() {
  if (const std::string reason = gpu::why_unavailable(); !reason.empty())
    fail("cannot use CUDA: {}\n  Try without --gpus.", reason);
  return static_cast<int>(gpu::visible_cards().size());
}

}  // namespace weft
