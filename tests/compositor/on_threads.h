#pragma once

#include "describe.h"
#include "play.h"
#include "support/support.h"

namespace weft::test {

/// Fails the test, with the whole trial, unless all ranks get the reference's pixels.
inline std::vector<RankReport> play_on_threads(const Trial& trial) {
  std::vector<RankReport> reports(trial.options.size());
  const auto errors = errors_on_threads(static_cast<int>(reports.size()), [&](Communicator& ranks) {
    reports[ranks.rank()] = play(ranks, trial);
  });
  std::string faults;
  for (std::size_t rank = 0; rank < reports.size(); ++rank)
    faults += errors[rank] == "no error" ? reports[rank].faults : errors[rank] + '\n';
  if (!faults.empty()) ADD_FAILURE() << faults << trial;
  return reports;
}

/// Runs `work` on a thread a rank, and fails the test if any throws.
inline void on_each_rank(int ranks, const std::function<void(Communicator&)>& work) {
  EXPECT_EQ(errors_on_threads(ranks, work), std::vector<std::string>(ranks, "no error"));
}

/// Both ways between threads: through shared memory and as messages.
inline std::array<CompositorOptions, 2> both_ways() { return {test_options(), message_options()}; }

}  // namespace weft::test
