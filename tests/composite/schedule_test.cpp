#include <algorithm>
#include <bit>
#include <set>
#include <tuple>

#include "composite/schedule.h"
#include "support/support.h"

namespace weft::composite {
namespace {

std::vector<Schedule> plans(const Algorithm& algorithm, int count) {
  std::vector<Schedule> all(count);
  for (int me = 0; me < count; ++me) algorithm.plan(count, me, all[me]);
  return all;
}

/// Rounds and messages.
std::pair<int, int> cost(std::string_view name, int count) {
  int rounds = 0;
  int ends = 0;
  for (const Schedule& schedule :
       plans(*std::ranges::find(algorithms(), name, &Algorithm::name), count))
    for (const Transfer& transfer : schedule) {
      rounds = std::max(rounds, transfer.round + 1);
      ++ends;
    }
  return {rounds, ends / 2};
}

TEST(Schedules, PairEverySendWithAReceiveOfTheSameRound) {
  using Message = std::tuple<int, int, int, std::int64_t, std::int64_t, int, int>;
  for (const Algorithm& algorithm : algorithms())
    for (int count = 1; count <= 64; ++count) {
      std::vector<Message> sent;
      std::vector<Message> received;
      const std::vector<Schedule> all = plans(algorithm, count);
      for (int me = 0; me < count; ++me)
        for (const auto& [round, direction, peer, region, layers, onto] : all[me]) {
          const bool sends = direction == Transfer::Direction::send;
          (sends ? sent : received)
              .emplace_back(round, sends ? me : peer, sends ? peer : me, region.begin, region.end,
                            layers.begin, layers.end);
          ASSERT_TRUE(onto.count() == 0 || onto.end == layers.begin || layers.end == onto.begin);
        }
      ASSERT_TRUE(std::multiset(sent.begin(), sent.end()) ==
                  std::multiset(received.begin(), received.end()))
          << algorithm.name << " on " << count;
    }
}

TEST(Schedules, EndWithRegionsThatTileTheImage) {
  for (const Algorithm& algorithm : algorithms())
    for (const int count : {1, 2, 3, 7, 15, 61, 1000, 65536}) {
      std::multiset<std::pair<std::int64_t, std::int64_t>> regions;
      for (int me = 0; me < count; ++me)
        if (const Region region = algorithm.result(count, me); !region.empty()) {
          regions.emplace(region.begin, region.end);
          ASSERT_EQ(algorithm.holder(count, region.begin), me);
          ASSERT_EQ(algorithm.holder(count, region.end - 1), me);
        }
      std::int64_t reached = 0;
      for (const auto& [begin, end] : regions)
        ASSERT_EQ(begin, std::exchange(reached, end)) << algorithm.name << " on " << count;
      EXPECT_EQ(reached, Region::whole);
    }
}

TEST(Schedules, TakeTheRoundsAndMessagesOfTheirNames) {
  EXPECT_EQ(cost("serial", 12), std::pair(11, 11));
  EXPECT_EQ(cost("direct-send", 12), std::pair(1, 12 * 11));
  EXPECT_EQ(cost("binary-tree", 12), std::pair(4, 11));
  EXPECT_EQ(cost("binary-swap", 16), std::pair(4, 16 * 4));
  EXPECT_EQ(cost("binary-swap", 12), std::pair(1 + 3, 4 + 8 * 3));
  EXPECT_EQ(cost("radix-k", 64), std::pair(2, 64 * (7 + 7)));
  EXPECT_EQ(cost("pipeline", 12), std::pair(11, 12 * 11));
  for (int count = 2; count < 70; ++count)
    EXPECT_EQ(cost("2-3-swap", count).first + 1, static_cast<int>(std::bit_width<unsigned>(count)));
}

}  // namespace
}  // namespace weft::composite
