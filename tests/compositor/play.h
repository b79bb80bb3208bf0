#pragma once

#include <functional>
#include <string>
#include <vector>

#include "trial.h"

namespace weft::test {

struct RankReport {
  std::string faults;                           ///< A line each.
  std::vector<CompositeStatistics> statistics;  ///< By frame.
};

/// Collective. Does this rank's part of a trial and checks all that it gets.
[[nodiscard]] RankReport play(Communicator& ranks, const Trial& trial);

/// Runs `work` on a thread a rank, and returns the text of what each threw, or "no error". Unlike
/// run_on_threads(), it tells no rank of another's failure.
[[nodiscard]] std::vector<std::string> errors_on_threads(
    int ranks, const std::function<void(Communicator&)>& work);

}  // namespace weft::test
