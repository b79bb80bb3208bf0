#include "weft/communicator.h"

#include <numeric>

#include "comm/cores.h"
#include "core/error.h"
#include "support/support.h"

namespace weft {
namespace {

using Reduction = Communicator::Reduction;

TEST(Communicator, CollectivesAgreeAtAnyRankCount) {
  for (const int count : {1, 2, 3, 7})
    run_on_threads(count, [&](Communicator& ranks) {
      EXPECT_EQ(ranks.reduce(ranks.rank() + 1, Reduction::sum), count * (count + 1) / 2);
      EXPECT_EQ(ranks.reduce(ranks.rank(), Reduction::max), count - 1);
      EXPECT_EQ(ranks.broadcast_text(ranks.is_root() ? "from the root" : ""), "from the root");
      std::vector<int> expected(count);
      std::iota(expected.begin(), expected.end(), 0);
      EXPECT_EQ(ranks.all_gather(ranks.rank()), expected);
    });
}

TEST(Communicator, SplitsIntoGroupsWhoseFailuresReachTheRest) {
  run_on_threads(5, [](Communicator& ranks) {
    const auto group = ranks.split(ranks.rank() % 2, -ranks.rank());
    EXPECT_EQ(group->all_gather(ranks.rank()),
              ranks.rank() % 2 ? (std::vector{3, 1}) : (std::vector{4, 2, 0}));
    EXPECT_EQ(group->rank_on_node(), ranks.rank_on_node());
    EXPECT_EQ(group->fair_thread_count(), ranks.fair_thread_count());
    const auto one_fails = [&] {
      group->together_as_group([&] {
        if (ranks.rank() == 3) fail("lost");
      });
    };
    EXPECT_EQ(test::error_of([&] { ranks.together(one_fails); }), "lost");
  });
}

TEST(Communicator, OneRanksFailureReachesAllAndTheyCarryOn) {
  for (const int culprit : {0, 2, 4})
    run_on_threads(5, [&](Communicator& ranks) {
      const auto nested = [&] {
        if (ranks.rank() == culprit) fail_usage("rank {} gave up", culprit);
        std::ignore = ranks.all_gather(1);
        ADD_FAILURE() << "the collective should have thrown";
      };
      try {
        ranks.together([&] { ranks.together(nested); });
        ADD_FAILURE() << "no error";
      } catch (const UsageError& error) {
        EXPECT_EQ(error.what(), fmt::format("rank {} gave up", culprit));
      }
      EXPECT_EQ(ranks.reduce(1, Reduction::sum), 5);
    });
}

TEST(FairShare, SplitsEachCoreAmongTheRanksAllowedOnIt) {
  const std::vector<CoreSet> unbound(3, CoreSet(0x1ff));
  EXPECT_EQ(fair_share(unbound, 1), 3);
  const std::vector<CoreSet> by_socket{CoreSet(0x0f), CoreSet(0xf0), CoreSet(0x0f)};
  EXPECT_EQ(fair_share(by_socket, 0), 2);
  EXPECT_EQ(fair_share(by_socket, 1), 4);
  EXPECT_EQ(fair_share(std::vector<CoreSet>(16, CoreSet(0x3)), 5), 1);
}

}  // namespace
}  // namespace weft
