// The Partition that follows a solver's own.

#include <algorithm>
#include <optional>
#include <tuple>

#include "data/partition.h"

namespace weft {
namespace {

/// Blocks whose ghosts are not declared overlap by twice their depth.
constexpr std::int64_t tolerated_overlap = 8;

struct Gap {
  int axis = 0;
  std::int64_t at = 0;
  std::size_t below = 0;  ///< How many of the ranks, in their order along the axis.
};

void sort_along(int axis, std::span<int> ranks, std::span<const Box> held) {
  std::ranges::sort(ranks, {}, [&](int rank) {
    return std::pair(held[rank].low[axis] + held[rank].high[axis], rank);
  });
}

/// The plane that crosses the ranks' boxes least, and of those the one nearest to the middle rank.
std::optional<Gap> cleanest_gap(std::span<int> ranks, std::span<const Box> held) {
  std::optional<Gap> best;
  std::pair<std::int64_t, std::int64_t> least{tolerated_overlap + 1, 0};
  std::vector<std::int64_t> lowest(ranks.size() + 1, INT64_MAX);
  for (int axis = 2; axis >= 0; --axis) {
    sort_along(axis, ranks, held);
    for (std::size_t i = ranks.size(); i-- > 0;)
      lowest[i] = std::min(lowest[i + 1], held[ranks[i]].low[axis]);
    std::int64_t highest = INT64_MIN;
    for (std::size_t i = 1; i < ranks.size(); ++i) {
      highest = std::max(highest, held[ranks[i - 1]].high[axis]);
      const std::int64_t overlap = std::max<std::int64_t>(highest - lowest[i], 0);
      const std::pair cost{overlap, std::abs(std::ssize(ranks) - 2 * static_cast<std::int64_t>(i))};
      if (cost >= least || lowest[i] <= lowest[0]) continue;
      least = cost;
      best = Gap{axis, lowest[i] + overlap / 2, i};
    }
  }
  return best;
}

Gap even_gap(const Box& cells, std::size_t ranks) {
  const Index3 size = cells.size();
  const int axis = size.z >= std::max(size.x, size.y) ? 2 : size.y >= size.x ? 1 : 0;
  const auto count = static_cast<std::int64_t>(ranks);
  return {axis, cells.low[axis] + size[axis] * (count / 2) / count, ranks / 2};
}

}  // namespace

Partition::Partition(const Box& cells, std::span<const Box> held) {
  auto& [boxes, cuts, ranks, leaves, next_cuts] = *tree_;
  for (int rank = 0; rank < std::ssize(held); ++rank) ranks.push_back(rank);
  const auto idle = std::stable_partition(ranks.begin(), ranks.end(),
                                          [&](int rank) { return !held[rank].empty(); });
  const int busy = std::max(static_cast<int>(idle - ranks.begin()), 1);
  boxes.resize(held.size());
  cuts.resize(busy);
  next_cuts.resize(busy);

  std::vector<std::tuple<Box, int, int, int*>> pending{{cells, 0, busy, &next_cuts[0][1]}};
  while (!pending.empty()) {
    const auto [region, first, end, link] = pending.back();
    pending.pop_back();
    const std::span group = std::span(ranks).subspan(first, end - first);
    if (group.size() == 1) {
      boxes[group[0]] = region.empty() ? Box{} : region;
      continue;
    }
    const Gap gap = cleanest_gap(group, held).value_or(even_gap(region, group.size()));
    sort_along(gap.axis, group, held);
    const int middle = first + static_cast<int>(gap.below);
    const std::int64_t at = std::clamp(gap.at, region.low[gap.axis], region.high[gap.axis]);
    cuts[middle] = {gap.axis, at};
    *link = middle;
    Box below = region;
    Box above = region;
    below.high[gap.axis] = above.low[gap.axis] = at;
    pending.emplace_back(below, first, middle, next_cuts[middle].data());
    pending.emplace_back(above, middle, end, &next_cuts[middle][1]);
  }
  leaves.resize(ranks.size());
  for (int leaf = 0; const int rank : ranks) leaves[rank] = leaf++;
}

}  // namespace weft
