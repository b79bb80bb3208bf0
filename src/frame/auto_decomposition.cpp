#include "frame/auto_decomposition.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/host_memory.h"

namespace weft {
namespace {

/// Later steps and later cameras may need more memory than the first did.
constexpr double memory_margin = 4;
// Times are noisy, so a gain has to be plain.
constexpr double least_share_lost = 0.15;
constexpr double least_gain_ms = 250;
constexpr double gain_over_cost = 2;

}  // namespace

int groups_worth_having(const SortLastCosts& costs, std::size_t frames) {
  const double lost_ms = costs.lost_ms();
  if (lost_ms < least_share_lost * costs.frame_ms) return 1;
  for (int groups = static_cast<int>(std::min<std::size_t>(costs.ranks, frames)); groups > 1;
       --groups) {
    // Frames are dealt evenly, so a smaller group would hold the others up.
    if (costs.ranks % groups != 0) continue;
    if (memory_margin * costs.all_bytes * groups / costs.ranks > costs.free_bytes) continue;
    // Each halving of a group is taken to win the same part of the loss back.
    const double gain_ms =
        static_cast<double>(frames) * lost_ms * std::log(groups) / std::log(costs.ranks);
    if (gain_ms > std::max(least_gain_ms, gain_over_cost * costs.start_ms * groups)) return groups;
  }
  return 1;
}

bool may_copy_data(const Session& session, const Scene& scene) {
  // Each group would advect all particles, and ranks may share a GPU's memory.
  const auto needs_one_copy = [](const Layer& layer) {
    return layer.type == LayerType::particles || layer.color.by_rank;
  };
  return session.options.decomposition == "auto" && session.ranks.size() > 1 &&
         session.options.balance && !session.has_borrowed_data && session.device != Device::cuda &&
         !(scene.layers && std::ranges::any_of(*scene.layers, needs_one_copy));
}

SortLastCosts costs_of(const Session& session, double start_ms, double frame_ms, double busy_ms,
                       double resident_bytes) {
  using Reduction = Communicator::Reduction;
  Communicator& ranks = session.ranks;
  std::array most{start_ms, frame_ms, ranks.rank_on_node() + 1.0};
  ranks.reduce(most, Reduction::max);
  const memory::Use use = memory::resident();
  std::array sums{busy_ms, use.peak - resident_bytes};
  ranks.reduce(sums, Reduction::sum);
  const double free_bytes = use.peak > 0 ? memory::available(static_cast<int>(most[2])) : 0;
  return {.ranks = ranks.size(),
          .start_ms = most[0],
          .frame_ms = most[1],
          .busy_ms = sums[0] / ranks.size(),
          .all_bytes = std::max(sums[1], 1.0),
          .free_bytes = ranks.reduce(free_bytes, Reduction::min)};
}

Options taking_turns(const Session& session, int groups) {
  Options options = session.options;
  options.decomposition = "time";
  options.groups = groups;
  options.device = name_of(session.device);
  options.gpus.clear();
  options.on_note = nullptr;  // They were made for the first frames.
  return options;
}

}  // namespace weft
