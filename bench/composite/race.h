#pragma once

#include <span>

#include "contender.h"

namespace weft::bench {

struct Result {
  double ms = 0;     ///< The median over the frames of the slowest rank's time.
  double bytes = 0;  ///< Sent by all ranks together, in a mean frame.
  std::vector<CompositeStatistics> statistics;  ///< This rank's, for each frame, if there are any.
};

[[nodiscard]] double median(std::vector<double> values);

/// Collective. After a round of warming up, times `frames` frames of each entrant, taking turns.
/// Rank 0 throws if an entrant's picture is not that of the first.
[[nodiscard]] std::vector<Result> race(const Workload& workload, std::span<const Entrant> entrants,
                                       int frames);

}  // namespace weft::bench
