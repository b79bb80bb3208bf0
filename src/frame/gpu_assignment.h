#pragma once

// Which GPU each rank gets. Nothing here calls CUDA or another rank.

#include <span>
#include <string>
#include <vector>

#include "core/gpu_cards.h"

namespace weft {

/// The GPUs that one rank may use, by its own numbers for them. There is at least one.
using GpuOffer = std::vector<gpu::Card>;

/// For each rank, the number of its GPU. As few ranks share one as their offers allow, and among
/// equal choices the GPUs with the most free memory are used. One that is too full to start on is
/// the last resort.
[[nodiscard]] std::vector<int> assign_gpus(std::span<const GpuOffer> offers);

struct GpuUser {
  int rank;
  int number;  ///< As that rank sees it.
  gpu::Card card;
};

/// A few lines at most. `node` lists the ranks of one node, among `ranks` that use `gpus` in all.
[[nodiscard]] std::string describe_gpus(std::span<const GpuUser> node, int ranks, int gpus);

/// Such as "512 KiB" or "1.5 GiB".
[[nodiscard]] std::string text_of_bytes(double bytes);

}  // namespace weft
