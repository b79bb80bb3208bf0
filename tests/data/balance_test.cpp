#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "core/geometry.h"
#include "data/box_trade.h"
#include "data/cluster_deals.h"
#include "data/cost_grid.h"
#include "data/shares.h"
#include "support/support.h"

namespace weft::test {
namespace {

double drawn_between(std::mt19937& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}

/// The last of several is 0.
std::vector<double> random_shares(std::mt19937& random, int ranks) {
  std::vector<double> shares(ranks);
  for (double& share : shares) share = drawn_between(random, 1, 3);
  if (ranks > 2) shares.back() = 0;
  const double sum = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= sum;
  return shares;
}

TEST(Shares, FillTheLeastBusyRanksToOneLevel) {
  EXPECT_EQ(shares_of(9, std::array{4.0, 0.0, 20.0, 2.0}), (std::vector{1.0, 5.0, 0.0, 3.0}));
  EXPECT_EQ(shares_of(1, std::array{4.0, 0.0}), (std::vector{0.0, 1.0}));
}

TEST(ClusterDeals, GiveEachRankItsShareWithinAFewClusters) {
  std::mt19937 random(1);
  for (int ranks = 1; ranks < 10; ++ranks) {
    std::vector<double> costs(900);
    std::vector<Vec3> centres;
    std::vector<int> homes;
    for (double& cost : costs) {
      cost = random() % 4 == 0 ? 0 : drawn_between(random, 0, 1);
      centres.push_back({drawn_between(random, 0, 3), drawn_between(random, 0, 2), 0});
      homes.push_back(static_cast<int>(homes.size()) * std::min(ranks, 2) / 900);
    }
    const double total = std::reduce(costs.begin(), costs.end());
    const std::vector<double> shares = random_shares(random, ranks);
    const auto in_order = deal_in_order(costs, shares),
               least = deal_to_least_loaded(costs, shares, homes),
               regions = deal_by_region(costs, shares, centres);
    for (const auto& owners : {in_order, least, regions}) {
      std::vector<double> loads(ranks);
      for (std::size_t i = 0; i < costs.size(); ++i) loads.at(owners[i]) += costs[i];
      for (int rank = 0; rank < ranks; ++rank)
        EXPECT_NEAR(loads[rank], shares[rank] * total, shares[rank] > 0 ? 3 : 0) << ranks;
    }
    EXPECT_TRUE(std::ranges::is_sorted(in_order));
    std::vector<Bounds> boxes(ranks);
    for (std::size_t i = 0; i < costs.size(); ++i) {
      EXPECT_TRUE(costs[i] > 0 || least[i] == homes[i]);
      boxes[regions[i]].include(centres[i]);
    }
    for (std::size_t i = 0; i < costs.size(); ++i)
      EXPECT_EQ(std::ranges::count_if(boxes,
                                      [&at = centres[i]](const Bounds& box) {
                                        return at.x >= box.low.x && at.x <= box.high.x &&
                                               at.y >= box.low.y && at.y <= box.high.y;
                                      }),
                1);
  }
}

TEST(CostGrids, SplitIntoBoxesThatTileTheCellsAndHoldTheirShares) {
  std::mt19937 random(2);
  const Box cells{{5, 0, 9}, {205, 170, 140}};
  const CostGrid grid(cells);
  std::vector<double> costs(grid.size());
  for (std::size_t tile = 0; tile < costs.size(); ++tile)
    costs[tile] = grid.cells_of(tile).low.x < 120 ? drawn_between(random, 0, 1) : 0;
  const double total = std::reduce(costs.begin(), costs.end());
  for (const int ranks : {1, 2, 3, 7}) {
    const std::vector<double> shares = random_shares(random, ranks);
    const Partition partition = grid.partition(costs, shares, ranks > 2 ? 1 : 0, {1, 1, 1});
    std::int64_t count = 0;
    for (int rank = 0; rank < ranks; ++rank) {
      const Box& box = partition.cells_of(rank);
      count += box.within(cells).count();
      for (int other = 0; other < rank; ++other)
        EXPECT_TRUE(box.within(partition.cells_of(other)).empty());
      double load = 0;
      for (std::size_t tile = 0; tile < costs.size(); ++tile)
        load += costs[tile] * static_cast<double>(grid.cells_of(tile).within(box).count()) /
                static_cast<double>(grid.cells_of(tile).count());
      EXPECT_NEAR(load / total, shares[rank], 0.01);
      EXPECT_NEAR(grid.sum(costs, box), load, 1e-6);
    }
    EXPECT_EQ(count, cells.count());
  }
}

TEST(BoxTrades, GiveEachRankTheValuesOfItsNewBox) {
  const Box whole{{0, 0, 0}, {11, 7, 13}};
  const auto field_over = [&](const Box& box) {
    Field field{{.type = ValueType::int16}, Buffer<std::byte>(2 * box.count())};
    for (Index3 at = box.low; at.z < box.high.z; ++at.z)
      for (at.y = box.low.y; at.y < box.high.y; ++at.y)
        for (at.x = box.low.x; at.x < box.high.x; ++at.x)
          field.as<std::int16_t>()[box.offset(at)] = static_cast<std::int16_t>(whole.offset(at));
    return field;
  };
  std::mt19937 random(3);
  for (const int size : {2, 3, 8}) {
    const Partition partition(whole, size, size / 8);
    std::vector<Box> held, wanted;
    for (const Box& box : partition.boxes()) {
      held.push_back(box.grown(1, 2).within(whole));
      const auto index = [&] { return static_cast<std::int64_t>(random() % 7); };
      const Index3 low{index(), index(), index()};
      wanted.push_back(Box{low, low + Index3{index(), index(), index()} * 2}.within(whole));
    }
    run_on_threads(size, [&](Communicator& ranks) {
      const Field got = trade_boxes(ranks, field_over(held[ranks.rank()]), held, wanted);
      EXPECT_EQ(got.values.to_vector(), field_over(wanted[ranks.rank()]).values.to_vector());
    });
  }
}

}  // namespace
}  // namespace weft::test
