#include <cmath>
#include <limits>
#include <numeric>

#include "parts.h"
#include "support/support.h"

namespace weft::test {
namespace {

constexpr float no_peak = -std::numeric_limits<float>::infinity();

std::vector<Fragment> nearest_pixel_by_pixel(const std::vector<Part<Fragment>>& parts) {
  std::vector<Fragment> result(parts[0].pixels.size());
  for (const auto& part : parts)
    for (std::int64_t i = 0; i < std::ssize(result); ++i)
      if (part.covers(i) && part.pixels[i].depth < result[i].depth) result[i] = part.pixels[i];
  return result;
}

std::vector<float> maximum_pixel_by_pixel(const std::vector<Part<float>>& parts) {
  std::vector<float> result(parts[0].pixels.size(), no_peak);
  for (const auto& part : parts)
    for (std::int64_t i = 0; i < std::ssize(result); ++i)
      if (part.covers(i)) result[i] = std::max(result[i], part.pixels[i]);
  return result;
}

/// The largest difference of any channel from blending in double precision, in 65535ths.
double blending_error(const std::vector<Rgba16>& found, const std::vector<Part<Rgba16>>& parts,
                      const std::vector<int>& order) {
  const auto channels = [](Rgba16 pixel) { return std::array{pixel.r, pixel.g, pixel.b, pixel.a}; };
  double worst = 0;
  for (std::int64_t i = 0; i < std::ssize(found); ++i) {
    std::array<double, 4> sum{};
    for (const int rank : order) {
      const double clear = parts[rank].covers(i) ? 1 - sum[3] / 65535 : 0;
      for (int c = 0; c < 4; ++c) sum[c] += clear * channels(parts[rank].pixels[i])[c];
    }
    for (int c = 0; c < 4; ++c) worst = std::max(worst, std::abs(sum[c] - channels(found[i])[c]));
  }
  return worst;
}

/// One frame of each kind, with the same `seed` on all ranks. Rank 0 checks the results.
void check_frames(Communicator& ranks, Compositor& compositor, Extent size, unsigned seed,
                  Device device = Device::scalar) {
  SCOPED_TRACE(testing::Message() << ranks.size() << " ranks, " << size.width << "x" << size.height
                                  << ", seed " << seed);
  // The others' pixels matter only to rank 0.
  const auto parts = [&](auto random_pixel) {
    std::mt19937 random;
    std::vector<Part<decltype(random_pixel(random))>> all(ranks.size());
    for (int rank = 0; rank < ranks.size(); ++rank) {
      if (!ranks.is_root() && rank != ranks.rank()) continue;
      random.seed(seed * 100 + rank);
      all[rank] = random_parts(random, 1, size, random_pixel)[0];
    }
    return all;
  };
  std::vector<int> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(seed));

  const auto surfaces = parts(random_fragment);
  const auto volumes = parts(random_translucent);
  const auto peaks = parts(random_peak);
  DepthImage surface = image_of(surfaces[ranks.rank()], device);
  BlendImage volume = image_of(volumes[ranks.rank()], device);
  PeakImage peak = image_of(peaks[ranks.rank()], device);
  compositor.nearest(surface);
  compositor.over(volume, order);
  compositor.maximum(peak);
  if (!ranks.is_root()) return;

  EXPECT_TRUE(part_of(surface).filled({}) == nearest_pixel_by_pixel(surfaces));
  EXPECT_TRUE(part_of(peak).filled(no_peak) == maximum_pixel_by_pixel(peaks));
  // Each merge rounds a colour and an alpha, by half a unit at most.
  EXPECT_LE(blending_error(part_of(volume).filled({}), volumes, order), ranks.size() - 1);
  EXPECT_TRUE(surface.color.usable_on(device));
}

using EverySchedule = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(, EverySchedule, testing::ValuesIn(schedule_names()));

TEST_P(EverySchedule, GivesThePixelByPixelResultAtAnyRankCount) {
  std::vector<int> rank_counts(17);
  std::iota(rank_counts.begin(), rank_counts.end(), 1);
  rank_counts.push_back(61);
  for (const int count : rank_counts)
    run_on_threads(count, [&](Communicator& ranks) {
      Compositor compositor(ranks, GetParam());
      unsigned seed = 10 * count;
      for (const Extent size : {Extent{1, 1}, {5, 3}, {40, 1}, {1, 70}, {37, 67}})
        check_frames(ranks, compositor, size, ++seed);
    });
}

TEST_P(EverySchedule, GivesThePixelByPixelResultOnFramesLargeEnoughForThreads) {
  run_on_threads(3, [&](Communicator& ranks) {
    Compositor compositor(ranks, GetParam());
    check_frames(ranks, compositor, {257, 129}, 1);
    check_frames(ranks, compositor, {16384, 29}, 2);
  });
}

TEST_P(EverySchedule, BringsALoneImageToRankZero) {
  std::mt19937 random(3);
  for (const int drawer : {-1, 0, 2, 4}) {
    auto parts = random_parts(random, 5, {9, 7}, random_fragment);
    for (int rank = 0; rank < 5; ++rank)
      parts[rank].drawn = rank == drawer ? Rect{1, 2, 8, 5} : Rect{};
    run_on_threads(5, [&](Communicator& ranks) {
      DepthImage image = image_of(parts[ranks.rank()]);
      Compositor(ranks, GetParam()).nearest(image);
      if (!ranks.is_root()) return;
      EXPECT_EQ(image.drawn, parts[std::max(drawer, 0)].drawn);
      EXPECT_TRUE(part_of(image).filled({}) == nearest_pixel_by_pixel(parts));
    });
  }
}

using Compositing = OnEachDevice;
WEFT_ON_EACH_DEVICE(Compositing);

TEST_P(Compositing, LeavesTheResultWhereTheImageLay) {
  run_on_threads(3, [&](Communicator& ranks) {
    Compositor compositor(ranks, "auto");
    for (unsigned seed = 0; seed < 8; ++seed)
      check_frames(ranks, compositor, {33, 21}, seed, device());
  });
}

TEST_P(Compositing, SharesRankZerosDepthsAndKeepsColours) {
  std::mt19937 random(4);
  for (int frame = 0; frame < 16; ++frame) {
    const auto parts = random_parts(random, 4, {19, 11}, random_fragment);
    run_on_threads(4, [&](Communicator& ranks) {
      DepthImage image = image_of(parts[ranks.rank()], device());
      Compositor(ranks, "auto").share_depth(image);
      Part<Fragment> expected = parts[0];
      for (std::size_t i = 0; i < expected.pixels.size(); ++i)
        expected.pixels[i].color = parts[ranks.rank()].pixels[i].color;
      EXPECT_EQ(image.drawn, expected.drawn);
      EXPECT_TRUE(part_of(image).filled({}) == expected.filled({}));
    });
  }
}

/// What a call to over() is given.
struct Request {
  std::string schedule = "auto";
  Extent size{4, 4};
  Rect drawn{0, 0, 4, 4};
  std::vector<int> order{0, 1, 2};
};

/// The error when rank 2 of three departs from the usual request. All ranks must get the same.
std::string error_with(const Request& odd) {
  std::vector<std::string> errors(3);
  run_on_threads(3, [&](Communicator& ranks) {
    const Request request = ranks.rank() == 2 ? odd : Request{};
    BlendImage image = image_of(
        Part<Rgba16>{request.size, request.drawn, std::vector<Rgba16>(request.size.pixels())});
    errors[ranks.rank()] = error_of([&] {
      ranks.together([&] { Compositor(ranks, request.schedule).over(image, request.order); });
    });
  });
  EXPECT_EQ(errors, std::vector(3, errors[0]));
  return errors[0];
}

TEST(CompositorErrors, ReachAllRanksAndNameTheCause) {
  EXPECT_EQ(error_with({}), "no error");
  EXPECT_TRUE(mentions(error_with({.size = {5, 4}}), "rank 0 has 4x4, rank 2 has 5x4"));
  EXPECT_TRUE(mentions(error_with({.schedule = "serial"}), "rank 0 has auto, rank 2 has serial"));
  EXPECT_TRUE(mentions(error_with({.schedule = "binary-swop"}), "binary-swap"));
  EXPECT_TRUE(mentions(error_with({.drawn = {0, 0, 5, 4}}), "rank 2 has drawn outside"));
  EXPECT_TRUE(mentions(error_with({.order = {2, 1, 0}}), "disagree on the order"));
  for (const std::vector<int>& order : {std::vector{0, 1}, {0, 1, 1}, {0, 1, 3}, {0, 1, 2, 2}})
    EXPECT_TRUE(mentions(error_with({.order = order}), "each of the 3 ranks once"));
}

TEST(CompositorErrors, CoverRanksThatMakeDifferentCalls) {
  const auto mixed_calls = [](Communicator& ranks) {
    Compositor compositor(ranks, "auto");
    DepthImage surface;
    PeakImage peak;
    ranks.is_root() ? compositor.nearest(surface) : compositor.maximum(peak);
  };
  EXPECT_TRUE(mentions(error_of([&] { run_on_threads(2, mixed_calls); }), "how to merge"));
}

}  // namespace
}  // namespace weft::test
