#include "comm/routing.h"

#include <gtest/gtest.h>

#include <random>

namespace weft::test {
namespace {

TEST(Notices, ArriveOnceAndInTheOrderOfTheirSenders) {
  for (const int count : {1, 2, 16, 17, 37})
    run_on_threads(count, [count](Communicator& ranks) {
      std::vector<Notice<int>> mine;
      std::vector<std::pair<int, int>> expected, found;
      std::mt19937 random(count);
      for (int number = 0; number < 500; ++number) {
        const int from = static_cast<int>(random() % count);
        const int to = number % 3 == 0 ? 0 : static_cast<int>(random() % count);
        if (from == ranks.rank()) mine.push_back({.to = to, .body = number});
        if (to == ranks.rank()) expected.emplace_back(from, number);
      }
      std::ranges::sort(expected);
      for (const Notice<int>& notice : route(ranks, mine))
        found.emplace_back(notice.from, notice.body);
      EXPECT_EQ(found, expected);
    });
}

}  // namespace
}  // namespace weft::test
