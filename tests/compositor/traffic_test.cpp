// What frames cost, as statistics() tells it.

#include <algorithm>

#include "on_threads.h"

namespace weft::test {
namespace {

using Statistics = CompositeStatistics;
constexpr Extent traffic_size{512, 256};
constexpr std::int64_t image_bytes = traffic_size.pixels() * 8;  // colour and depth

std::int64_t sent_bytes(const Statistics& s) { return s.exchange.bytes + s.gather.bytes; }

/// Each rank's statistics of the last frame.
std::vector<Statistics> cost_of(const CompositorOptions& options, std::vector<Shot> shots) {
  std::vector<Statistics> last;
  for (const RankReport& report : play_on_threads(plain_trial(options, std::move(shots))))
    last.push_back(report.statistics.at(report.statistics.size() - 1));
  return last;
}

template <class Measure>
std::int64_t total(const std::vector<Statistics>& ranks, Measure measure) {
  std::int64_t sum = 0;
  for (const Statistics& rank : ranks) sum += std::invoke(measure, rank);
  return sum;
}

CompositorOptions direct_messages() {
  CompositorOptions options = message_options();
  options.schedule = "direct-send";
  return options;
}

TEST(Traffic, OfTheBusiestRankGrowsWithTheLogarithmOfTheRanks) {
  CompositorOptions options = message_options();
  options.schedule = "binary-swap";
  options.listed_ranks = 0;
  const auto busiest = [&](int ranks) {
    const Shot shot = plain_shot(ranks, {4, 4});
    const std::vector<Statistics> all = cost_of(options, {shot, shot});
    return std::ranges::max(all, {}, [](const Statistics& s) { return s.agree.bytes; }).agree.bytes;
  };
  // The announcements' tree has 16 branches a level.
  EXPECT_LE(busiest(256), 2.1 * busiest(16));
}

TEST(Traffic, IsAccountedForOnBothEnds) {
  const auto ranks = cost_of(direct_messages(), {plain_shot(4, traffic_size)});
  EXPECT_EQ(total(ranks, sent_bytes), total(ranks, &Statistics::received_bytes));
  EXPECT_EQ(ranks[0].gather.bytes, 0);
  for (const Statistics& s : ranks) {
    EXPECT_NEAR(s.exchange.bytes, image_bytes * .75, image_bytes * .1);
    EXPECT_GE(s.messages, 3);
    EXPECT_GT(s.blend.bytes, 0);
    EXPECT_EQ(s.passes, 1);
    EXPECT_EQ(s.shared_bytes, 0);
    EXPECT_EQ(s.read_back.bytes, 0);
    EXPECT_EQ(s.saved_by_coding, 0);
    EXPECT_EQ(s.saved_by_skipping_unchanged, 0);
    double phases = 0;
    for (const Statistics::Phase& phase :
         {s.bounds, s.agree, s.pack, s.code, s.read_back, s.exchange, s.blend, s.gather}) {
      EXPECT_GE(phase.ms, 0);
      phases += phase.ms;
    }
    EXPECT_GT(phases, 0);
    EXPECT_LE(phases, s.total_ms + 1e-3) << "some time counts twice";
  }
}

TEST(Traffic, InsideANodeGoesThroughSharedMemory) {
  const auto ranks = cost_of(test_options(), {plain_shot(4, traffic_size)});
  EXPECT_GT(total(ranks, &Statistics::shared_bytes), image_bytes);
  EXPECT_LT(total(ranks, sent_bytes), image_bytes / 100);
}

TEST(Traffic, GoesAsMessagesWhenSharedMemoryIsTooSmall) {
  CompositorOptions options = direct_messages();
  options.shared_bytes = 4096;
  EXPECT_GT(total(cost_of(options, {plain_shot(4, traffic_size)}), sent_bytes), image_bytes);
}

TEST(Traffic, OfEmptyRanksHoldsNoPixels) {
  Shot shot = plain_shot(5, traffic_size);
  shot.parts[1] = {.has_arrays = false};
  shot.parts[2] = {.tells_bounds = true};
  shot.parts[4] = {};
  const auto ranks = cost_of(direct_messages(), {shot});
  for (int empty : {1, 2, 4}) EXPECT_LT(ranks[empty].exchange.bytes, image_bytes / 100) << empty;

  shot.parts[0] = shot.parts[3] = {};
  for (const std::string& schedule : compositor_names()) {
    CompositorOptions options = message_options();
    options.schedule = schedule;
    EXPECT_LT(total(cost_of(options, {shot}), sent_bytes), image_bytes / 100) << schedule;
  }
}

TEST(Traffic, LeavesOutEmptyPixels) {
  Shot shot = plain_shot(4, traffic_size);
  shot.destination = Destination::distributed;
  const auto sent = [&](Choice coding = Choice::off) {
    CompositorOptions options = direct_messages();
    options.coding = coding;
    return total(cost_of(options, {shot}), sent_bytes);
  };
  const std::int64_t dense = sent();
  // 60% of the pixels, all over the frame. Packing leaves out blocks, and coding single pixels.
  shot.cover = Cover::speckles;
  EXPECT_LT(sent(Choice::on), dense * 7 / 10);
  shot.cover = Cover::blob;  // 79%
  EXPECT_LT(sent(), dense * 85 / 100);
  for (Part& part : shot.parts) part.bounds = {100, 100, 228, 164};  // of a sixteenth
  EXPECT_LT(sent(), dense / 14);
}

TEST(Coding, SavesWhatItReports) {
  Shot shot = plain_shot(4, traffic_size);
  shot.smooth = true;
  CompositorOptions options = direct_messages();
  const std::int64_t plain = total(cost_of(options, {shot}), sent_bytes);
  options.coding = Choice::on;
  const auto coded = cost_of(options, {shot});
  EXPECT_LT(total(coded, sent_bytes), plain / 2);
  EXPECT_NEAR(total(coded, &Statistics::saved_by_coding), plain - total(coded, sent_bytes),
              plain * .01);
  for (const Statistics& rank : coded) EXPECT_GT(rank.code.bytes, 0);
}

TEST(Coding, HardlyEnlargesNoise) {
  const Shot shot = plain_shot(4, traffic_size);
  CompositorOptions options = direct_messages();
  const std::int64_t plain = total(cost_of(options, {shot}), sent_bytes);
  options.coding = Choice::on;
  EXPECT_LT(total(cost_of(options, {shot}), sent_bytes), plain * 102 / 100);
}

TEST(SkippingUnchangedTiles, SavesWhatItReports) {
  const Shot first = plain_shot(4, traffic_size);
  CompositorOptions options = direct_messages();
  const std::int64_t plain = total(cost_of(options, {first}), sent_bytes);
  options.skip_unchanged = true;
  const auto sent_after_repainting = [&](Rect repainted) {
    Shot second = first;
    second.repainted = repainted;
    second.repaint = 1;
    const auto ranks = cost_of(options, {first, second});
    const std::int64_t sent = total(ranks, sent_bytes);
    EXPECT_NEAR(total(ranks, &Statistics::saved_by_skipping_unchanged), plain - sent, plain * .02)
        << repainted;
    return sent;
  };
  EXPECT_LT(sent_after_repainting({}), plain / 50);
  EXPECT_LT(sent_after_repainting({200, 100, 230, 120}), plain / 5);
  EXPECT_GE(sent_after_repainting(Rect::of(traffic_size)), plain * 98 / 100);
}

TEST(AutomaticSchedule, SendsLessBetweenNodesThanDirectSend) {
  const Shot shot = plain_shot(8, traffic_size);
  CompositorOptions options = test_options();
  options.coding = Choice::off;
  options.ranks_per_node = 4;
  const std::int64_t automatic = total(cost_of(options, {shot}), sent_bytes);
  options.schedule = "direct-send";
  EXPECT_GT(automatic, image_bytes / 2) << "pretend nodes must not share memory";
  EXPECT_LT(automatic, total(cost_of(options, {shot}), sent_bytes) / 2);
}

TEST(Interlacing, BalancesTheBlendingOfALopsidedImage) {
  // All draw in the top quarter, but one small part stretches the drawn rectangle to the bottom.
  Shot shot = plain_shot(4, {128, 1024});
  for (Part& part : shot.parts) part.bounds = {0, 0, 128, 256};
  shot.parts[3].bounds = {0, 1023, 1, 1024};
  const auto heaviest_share = [&](bool interlace) {
    CompositorOptions options = direct_messages();
    options.interlace = interlace;
    const auto ranks = cost_of(options, {shot});
    const auto blended = [](const Statistics& s) { return s.blend.bytes; };
    return static_cast<double>(blended(std::ranges::max(ranks, {}, blended))) /
           static_cast<double>(total(ranks, blended));
  };
  EXPECT_GT(heaviest_share(false), .7);
  EXPECT_LT(heaviest_share(true), .4);
}

}  // namespace
}  // namespace weft::test
