#include "weft/plan.h"

#include <bit>
#include <random>

#include "support/support.h"

namespace weft::plan {
namespace {

Compositing modelled(int ranks, const std::string& schedule, const Images& images = {},
                     const Machine& machine = {}) {
  return compositing(ranks, schedule, images, machine, Engine::latency_bandwidth);
}

TEST(Plans, CountTheMessagesOfTheTextbook) {
  constexpr std::int64_t image = 1920 * 1080 * 8;
  for (const std::int64_t n : {1, 2, 16, 1024, 65536}) {
    const int rounds = std::bit_width<unsigned>(n) - 1;
    const Compositing direct = modelled(n, "direct-send"), swap = modelled(n, "binary-swap");
    EXPECT_EQ(std::pair(direct.rounds, direct.messages),
              std::pair(std::min(rounds, 1), n * (n - 1)));
    EXPECT_EQ(std::pair(swap.rounds, swap.messages), std::pair(rounds, n * rounds));
    EXPECT_EQ(modelled(n, "binary-tree").messages, n - 1);
    for (const Compositing& each : {direct, swap}) {
      EXPECT_EQ(each.bytes, (n - 1) * image);
      EXPECT_TRUE(each.counted);
    }
  }
}

TEST(Plans, CountTheBytesThatTheCompositorSends) {
  constexpr Extent size{128, 240};
  const std::vector<Rgba8> colors(size.pixels(), {1, 2, 3, 255});
  const std::vector<float> depths(size.pixels(), 0.5f);
  for (const std::string& schedule : compositor_names())
    for (const int count : {3, 12})
      run_on_threads(count, [&](Communicator& ranks) {
        Compositor compositor(ranks, {schedule, 1, 0, Choice::off});
        const Composite done =
            compositor.composite({size}, PartialImage{{colors.data()}, {depths.data()}});
        const double sent = ranks.reduce(static_cast<double>(done.statistics().exchange.bytes),
                                         Communicator::Reduction::sum);
        if (!ranks.is_root()) return;
        // Messages have headings.
        EXPECT_NEAR(sent / modelled(count, schedule, {size}).bytes, 1.02, 0.02)
            << schedule << count;
      });
}

TEST(Plans, OfTwoRanksAreALatencyAndAnImageOnTheWire) {
  const Machine wire_bound{.rates = {1e-3, 1e9, 0, 1e15, 1e15}};
  const Images images{{1000, 1000}, 0.5};
  EXPECT_NEAR(modelled(2, "binary-tree", images, wire_bound).ms(), 1 + 4, 1e-6);
  const Compositing swap = modelled(2, "binary-swap", images, wire_bound);
  EXPECT_NEAR(swap.exchange_ms, 1 + 2, 1e-6);
  EXPECT_NEAR(swap.gather_ms, 1 + 1, 1e-6);
}

TEST(Plans, AutoIsNoSlowerThanAnyLogarithmicSchedule) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 30; ++trial) {
    const int ranks = 2 + static_cast<int>(random() % (2 << trial % 8));
    const int side = 1 << random() % 13;
    const double chosen = modelled(ranks, "auto", {{side, side}}).ms();
    for (const char* other : {"binary-tree", "binary-swap", "2-3-swap"})
      EXPECT_LE(chosen, modelled(ranks, other, {{side, side}}).ms()) << ranks << ' ' << side;
  }
  EXPECT_EQ(modelled(2, "auto").schedule, "binary-tree");
}

TEST(Plans, OnSimGridSeeLinksBeingShared) {
  const Compositing pair = compositing(2, "auto", {}, {});
  if (pair.engine != Engine::simgrid) GTEST_SKIP() << pair.why_not_simgrid;
  EXPECT_NEAR(pair.ms() / modelled(2, "auto").ms(), 1, 0.01);

  const auto slowdown = [](Network network) {
    const Machine machine{network, {.bandwidth = 1e8}};
    return compositing(64, "binary-swap", {}, machine, Engine::simgrid).exchange_ms /
           modelled(64, "binary-swap", {}, machine).exchange_ms;
  };
  EXPECT_NEAR(slowdown(Network::fat_tree), 1, 0.05);
  EXPECT_GT(slowdown(Network::torus), 1.2);
  EXPECT_GT(slowdown(Network::dragonfly), 1.2);
  EXPECT_EQ(compositing(65536, "auto", {}, {}).engine, Engine::latency_bandwidth);
}

TEST(Plans, GainMostWhereTheDataJustFits) {
  for (const auto& [gpus, published] : {std::pair{2, 6.7}, {4, 18.1}, {8, 41.0}}) {
    EXPECT_NEAR(Drawing{}.peak_gain(gpus), published, 0.05);
    for (double memories = 0.5; memories < 30; memories += 0.5) {
      const Drawing drawing{100, 0, memories};
      EXPECT_LE(drawing.ms_on(1) / drawing.ms_on(gpus), drawing.peak_gain(gpus) + 1e-9);
    }
  }
}

TEST(Plans, RecommendCopiesOnlyWhereTheyFit) {
  const Machine machine;
  EXPECT_EQ(recommended(100, {990}, {}, 1, {Network::free}).ranks, 10);
  EXPECT_GT(recommended(10, {200}, {}, 1, machine).groups, 1);
  const Forecast large = recommended(100, {2000, 0, 64}, {}, 1, machine);
  EXPECT_EQ(large.decomposition, "sort-last");
  EXPECT_LE(large.frame_ms(), 100);
  EXPECT_GT(best_on(large.ranks * 3 / 4, {2000, 0, 64}, {}, 1, machine).frame_ms(), 100);
}

TEST(Plans, RefuseWhatMakesNoSense) {
  const auto error = [](int ranks, const std::string& schedule, const Machine& machine) {
    return test::error_of([&] { std::ignore = modelled(ranks, schedule, {}, machine); });
  };
  EXPECT_TRUE(test::mentions(error(most_ranks + 1, "auto", {}), "1 to 1048576 ranks"));
  EXPECT_TRUE(test::mentions(error(4, "binary-swop", {}), "binary-swap"));
  EXPECT_TRUE(test::mentions(error(4, "auto", {.rates = {.bandwidth = 0}}), "above 0"));
}

}  // namespace
}  // namespace weft::plan
