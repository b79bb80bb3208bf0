#pragma once

#include <cstdlib>

#include "core/gpu.h"
#include "weft/compositor.h"
#include "workload.h"

namespace weft::bench {

enum class Storage { heap, pinned, gpu };

/// Room for one of the workload's images, got as a caller would get it.
[[nodiscard]] inline SharedImage own_image(const Workload& workload, Storage storage) {
  const std::size_t pixels = workload.size.pixels();
  const std::size_t bytes = pixels * (sizeof(Rgba8) + (workload.has_depth() ? sizeof(float) : 0));
  using Block = std::shared_ptr<void>;
  const Block block = storage == Storage::heap ? Block(std::malloc(bytes), std::free)
                      : storage == Storage::pinned
                          ? Block(gpu::allocate_pinned(bytes), gpu::release_pinned)
                          : Block(gpu::allocate(bytes), gpu::release);
  float* depth = workload.has_depth() ? static_cast<float*>(block.get()) + pixels : nullptr;
  return {block.get(), depth, block};
}

}  // namespace weft::bench
