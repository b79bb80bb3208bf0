// Random trials on threads, against the reference.

#include <algorithm>
#include <cstdlib>

#include "core/gpu.h"
#include "on_threads.h"
#include "random.h"
#include "submission.h"

namespace weft::test {
namespace {

/// $WEFT_TEST_ROUNDS asks for a longer search, with new seeds.
int rounds() {
  const char* asked = std::getenv("WEFT_TEST_ROUNDS");
  return asked ? std::atoi(asked) : 1;
}

class EveryScheduleAndOperator : public testing::TestWithParam<Transport> {};

TEST_P(EveryScheduleAndOperator, GivesTheReferencePixels) {
  if (GetParam() >= Transport::gpu && !gpu::why_unavailable().empty())
    GTEST_SKIP() << gpu::why_unavailable();
  int seed = 1'000'000 * static_cast<int>(GetParam());
  for (int round = 0; round < 3 * rounds(); ++round)
    for (const std::string& schedule : compositor_names())
      for (Operator merge : all_operators) {
        const int ranks = Random(++seed, 1).between(1, round % 3 == 2 ? 17 : 7);
        play_on_threads(random_trial(seed, {schedule, merge, GetParam(), ranks}));
        if (HasFailure()) return;
      }
}

INSTANTIATE_TEST_SUITE_P(OnHost, EveryScheduleAndOperator, testing::ValuesIn(host_transports),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(OnGpu, EveryScheduleAndOperator,
                         testing::Values(Transport::gpu, Transport::gpu_and_host),
                         testing::PrintToStringParamName());

/// The parameter is the schedule's place among compositor_names().
class EverySchedule : public testing::TestWithParam<std::size_t> {
 protected:
  [[nodiscard]] static std::string schedule() { return compositor_names()[GetParam()]; }
};

// Every pair of schedule and rank count gets a frame in which all ranks draw and order matters.
TEST_P(EverySchedule, MergesEachOfUpTo64RanksOnceAndInOrder) {
  for (int ranks = 1; ranks <= 64 && !HasFailure(); ++ranks) {
    const int seed = 20'000'000 + 100 * static_cast<int>(GetParam()) + ranks;
    Random random(seed, 1);
    const auto size = random.pick<Extent>({{1, 1}, {5, 3}, {7, 67}, {7, 67}});
    const Transport transport =
        random.pick({Transport::shared_memory, Transport::messages, Transport::pretend_nodes});
    Trial trial = random_trial(seed, {schedule(), Operator::custom, transport, ranks, size});
    trial.shots.resize(1);
    trial.shots[0].cover = Cover::full;
    for (Part& part : trial.shots[0].parts) {
      part.bounds = Rect::of(size);
      part.area.reset();
    }
    play_on_threads(trial);
  }
}

TEST_P(EverySchedule, GivesTheReferencePixelsOnManyRanks) {
  int seed = 21'000'000 + 100'000 * static_cast<int>(GetParam());
  for (int round = 0; round < rounds(); ++round)
    for (Operator merge : all_operators) {
      Random random(++seed, 1);
      const Transport transport = host_transports[random.below(host_transports.size())];
      const int ranks = merge == Operator::over ? 64 : random.between(18, 64);
      play_on_threads(random_trial(seed, {schedule(), merge, transport, ranks}));
      if (HasFailure()) return;
    }
}

TEST_P(EverySchedule, GivesTheReferencePixelsWhenATransferTakesManyMessages) {
  for (int round = 0; round < rounds() && !HasFailure(); ++round) {
    const int turn = static_cast<int>(GetParam()) + 9 * round;
    const Operator merge = all_operators[turn % all_operators.size()];
    const Transport transport = host_transports[(turn + 1) % host_transports.size()];
    const Extent size = merge == Operator::deep ? Extent{1100, 200} : Extent{1100, 700};
    play_on_threads(random_trial(22'000'000 + turn, {schedule(), merge, transport, 3, size}));
  }
}

TEST_P(EverySchedule, GivesEmptyPixelsWhenNoRankDraws) {
  for (CompositorOptions options : both_ways()) {
    options.schedule = schedule();
    std::vector<Shot> shots;
    for (Operator merge : all_operators) {
      // What the full frame leaves in the compositor's memory must not show in the next.
      Shot shot = plain_shot(3, {33, 9}, merge);
      shot.format = PixelFormat::rgba32f;
      shot.keep_depth = merge == Operator::nearest;
      shots.push_back(shot);
      shot.parts = {{.has_arrays = false}, {.tells_bounds = true}, {}};
      shots.push_back(shot);
    }
    play_on_threads(plain_trial(options, shots));
  }
}

TEST_P(EverySchedule, KeepsDeepImagesWithinTheBudgetByPasses) {
  Shot shot = plain_shot(5, {40, 24}, Operator::deep);  // 6 fragments a pixel, or about 5760
  for (CompositorOptions options : both_ways()) {
    options.schedule = schedule();
    const auto passes = [&](std::int64_t budget) {
      options.fragment_budget = budget;
      return play_on_threads(plain_trial(options, {shot}))[0].statistics[0].passes;
    };
    EXPECT_EQ(passes(1 << 24), 1);
    EXPECT_GE(passes(1000), 6);
    EXPECT_EQ(passes(1), 24);
  }
}

INSTANTIATE_TEST_SUITE_P(, EverySchedule, testing::Range<std::size_t>(0, compositor_names().size()),
                         [](const testing::TestParamInfo<std::size_t>& place) {
                           std::string name = compositor_names()[place.param];
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(Schedules, HaveTheirNames) {
  const std::vector<std::string> names = compositor_names();
  EXPECT_EQ(names.at(0), "auto");
  for (const char* name :
       {"serial", "direct-send", "binary-tree", "binary-swap", "2-3-swap", "radix-k", "pipeline"})
    EXPECT_EQ(std::ranges::count(names, name), 1) << name;
}

TEST(LongestSides, AreComposited) {
  constexpr int side = Compositor::largest_side;
  for (const CompositorOptions& options : both_ways())
    play_on_threads(plain_trial(options, {plain_shot(2, {side, 1}), plain_shot(2, {1, side})}));
}

TEST(DrawnRectangle, IsThatAroundWhatTheRanksGaveOrWasFound) {
  Shot shot = plain_shot(3, {257, 129});
  shot.parts = {{.bounds = {70, 40, 90, 50}, .tells_bounds = true}, {}, {{101, 45, 133, 77}}};
  on_each_rank(3, [&](Communicator& ranks) {
    Compositor compositor(ranks, test_options());
    const Submission mine(shot, ranks.rank(), compositor);
    // What is found ends on a multiple of 16 columns.
    EXPECT_EQ(mine.composite(compositor).drawn(), (Rect{70, 40, 144, 77}));
    EXPECT_TRUE(compositor.composite(mine.frame, PartialImage{}).drawn().empty());
  });
}

TEST(CustomOperators, AreMadeOfAFunctionOfTwoPixels) {
  struct Number {
    std::int64_t digits, scale;
  };
  const auto append = [](const Number& front, const Number& back) {
    return Number{front.digits * back.scale + back.digits, front.scale * back.scale};
  };
  const Number none{0, 1};
  const std::array order{2, 0, 3, 1};
  on_each_rank(4, [&](Communicator& ranks) {
    const std::array<Number, 2> mine{{{ranks.rank() + 1, 10}, none}};
    const Composite result = Compositor(ranks, test_options())
                                 .composite({.size = {2, 1},
                                             .merge = Operator::custom,
                                             .order = order,
                                             .custom = custom_operator(none, append)},
                                            PartialImage{.color = {mine.data()}});
    if (!ranks.is_root()) return;
    ASSERT_EQ(result.pieces().size(), 1u);
    const auto* pixels = static_cast<const Number*>(result.pieces()[0].color.data);
    EXPECT_EQ(pixels[0].digits, 3142);
    EXPECT_EQ(pixels[1].scale, 1);
  });
}

}  // namespace
}  // namespace weft::test
