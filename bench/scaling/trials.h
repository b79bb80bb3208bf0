#pragma once

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>
#include <vector>

#include "weft/compositor.h"

namespace weft::bench {

/// The median of `count` runs, after one that is not timed.
template <class Work>
[[nodiscard]] double median_ms(int count, const Work& work) {
  std::vector<double> times;
  for (int run = 0; run <= count; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (run > 0) times.push_back(time.count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Collective. The link between ranks 0 and 1, by plain messages, in the units of `weft plan`.
[[nodiscard]] nlohmann::json time_link(Communicator& ranks);
/// Collective. Pictures that every rank has filled, with the final gather and without.
[[nodiscard]] nlohmann::json time_frames(Communicator& ranks, const CompositorOptions& options,
                                         Extent size, int frames);
/// One rank's work on its part of each logarithmic schedule.
[[nodiscard]] nlohmann::json time_schedules(int ranks);
/// Colours and depths on their way from one GPU to another, through the host.
[[nodiscard]] nlohmann::json time_transfers(Extent size, int frames);

}  // namespace weft::bench
