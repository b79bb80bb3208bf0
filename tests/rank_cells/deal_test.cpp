#include "frame/deal.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "support/support.h"

namespace weft::test {
namespace {

TEST(Deal, GivesEveryShareOnceAndEveryRankAFairLoad) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 300; ++trial) {
    const int ranks = 1 + static_cast<int>(random() % 40);
    std::vector<double> weights(1 + random() % 30);
    for (double& weight : weights) weight = 1 << random() % 12;
    const double due = std::accumulate(weights.begin(), weights.end(), 0.0) / ranks;
    std::vector<PieceShare> all;
    for (const auto& hand : deal(weights, ranks)) {
      double load = 0;
      for (const PieceShare& share : hand) load += weights[share.piece] / share.parts;
      EXPECT_GT(load, 0);
      EXPECT_LE(load, 2 * due);
      all.insert(all.end(), hand.begin(), hand.end());
    }
    std::vector<double> dealt(weights.size());
    for (const PieceShare& share : all) {
      EXPECT_EQ(std::ranges::count(all, share), 1);
      dealt[share.piece] += 1.0 / share.parts;
    }
    for (const double whole : dealt) EXPECT_NEAR(whole, 1, 1e-12);
  }
}

TEST(Deal, LeavesNearlyEqualSubdomainsWhole) {
  const std::vector weights{100.0, 104.0, 97.0, 101.0};
  for (const int ranks : {1, 2, 3, 4})
    for (const auto& hand : deal(weights, ranks))
      for (const PieceShare& share : hand) EXPECT_EQ(share.parts, 1);
}

}  // namespace
}  // namespace weft::test
