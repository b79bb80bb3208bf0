#include "stream/simulated_link.h"
#include "support/support.h"

namespace weft::stream {
namespace {

using test::SimulatedLink;
using Frames = std::vector<SimulatedLink::Shown>;

double worst_lag(const Frames& frames) {
  return frames.empty() ? 1e9 : std::ranges::max(frames, {}, &SimulatedLink::Shown::lag).lag;
}

double frames_a_second(const Frames& frames) {
  return (frames.size() - 1) / (frames.back().time - frames.front().time);
}

int size_changes(const Frames& frames) {
  int changes = 0;
  for (std::size_t i = 1; i < frames.size(); ++i) changes += frames[i].size != frames[i - 1].size;
  return changes;
}

TEST(Pacer, LearnsAnyLinkAndFillsItWithoutAQueue) {
  for (const double rate : {0.5e6, 2e6, 10e6, 100e6, 1000e6})
    for (const double round_trip : {0.001, 0.02, 0.08, 0.3}) {
      SCOPED_TRACE(testing::Message() << rate << " bit/s, " << round_trip << " s");
      SimulatedLink link(rate, round_trip);
      link.move(4);
      const Frames frames = link.move(4);
      EXPECT_NEAR(link.pacer.bits_a_second(), rate, 0.1 * rate);
      EXPECT_NEAR(link.pacer.round_trip().count(), round_trip, 0.005);
      EXPECT_GT(frames_a_second(frames), 29);
      EXPECT_LT(worst_lag(frames), round_trip + 0.1);
      EXPECT_EQ(size_changes(frames), 0);
      EXPECT_EQ(frames.back().size == link.wanted, rate >= 10e6);
    }
}

TEST(Pacer, KeepsLagFlatAtTenMegabitsAndEightyMilliseconds) {
  for (const double jitter : {0.0, 0.01, 0.03}) {
    SCOPED_TRACE(jitter);
    SimulatedLink link;
    link.jitter = jitter;
    const Frames frames = link.move(120);
    EXPECT_LT(worst_lag(frames), 0.25);
    EXPECT_EQ(size_changes(frames), 0);
    EXPECT_GT(frames_a_second(frames), 27);
    EXPECT_GT(link.pacer.bits_a_second(), 7e6);
  }
}

TEST(Pacer, LetsMotionResumeAtAnyMomentOfALargeParcel) {
  SimulatedLink link;
  link.move(1);
  for (double pause = 0.01; pause < 1; pause *= 1.5) {
    link.rest(0, 1);
    link.rest(2e6, pause);
    EXPECT_LT(worst_lag(link.move(1)), 0.25) << pause;
  }
  EXPECT_LT(link.rest(2e6, 10), 1.1 * 1.6) << "it fills the link";
}

TEST(Pacer, StartsGentlyOnASlowLinkAndQuicklyOnAFastOne) {
  SimulatedLink slow(0.5e6);
  EXPECT_LT(worst_lag(slow.move(3)), 0.6);

  SimulatedLink fast(200e6, 0.02);
  const Frames frames = fast.move(0.4);
  EXPECT_EQ(frames.front().size, fast.wanted);
  EXPECT_GT(8 * frames.back().bytes, fast.wanted.pixels()) << "a bit a pixel";

  SimulatedLink at_rest(200e6, 0.02);
  EXPECT_LT(at_rest.rest(2e6, 10), 0.5);
}

TEST(Pacer, FollowsALinkThatChanges) {
  SimulatedLink link;
  link.move(2);
  for (const auto& [rate, round_trip] :
       {std::pair{2e6, 0.08}, {50e6, 0.08}, {10e6, 0.25}, {10e6, 0.01}, {7e6, 0.05}}) {
    SCOPED_TRACE(testing::Message() << rate << " bit/s, " << round_trip << " s");
    link.bits_a_second = rate;
    link.round_trip = round_trip;
    link.move(4);
    const Frames frames = link.move(2);
    EXPECT_NEAR(link.pacer.bits_a_second(), rate, 0.15 * rate);
    EXPECT_LT(worst_lag(frames), round_trip + 0.12);
    EXPECT_GT(frames_a_second(frames), 25);
    EXPECT_EQ(frames.back().size == link.wanted, rate > 2e6);
  }
}

TEST(Pacer, NeitherForgetsNorInventsARateWhileFramesAreSmall) {
  SimulatedLink link;
  link.jitter = 0.005;
  link.move(2);
  link.frame_bytes = [](auto) { return 1500; };
  link.move(30);
  EXPECT_NEAR(link.pacer.bits_a_second(), 10e6, 2e6);
}

TEST(Pacer, ShrinksFramesOnlyWhileThatMakesThemFaster) {
  SimulatedLink link(100e6);
  link.drawing = [](Extent size) { return 0.1 * size.pixels() / (1920 * 1080); };
  link.move(1.5);
  Frames frames = link.move(10);
  EXPECT_EQ(frames.back().size, (Extent{960, 540}));
  EXPECT_EQ(size_changes(frames), 0);

  link.drawing = [](Extent) { return 0.012; };
  EXPECT_EQ(link.move(1).back().size, link.wanted);

  link.drawing = [](Extent) { return 0.1; };
  link.move(2);
  frames = link.move(10);
  EXPECT_EQ(frames.back().size, link.wanted);
  EXPECT_EQ(size_changes(frames), 0);

  link.drawing = [](Extent size) { return 1e-6 * size.pixels(); };
  EXPECT_EQ(link.move(30).back().size, (Extent{480, 270})) << "and no further";
}

TEST(Pacer, SettlesOnASizeThatTheEncodersCanFitIntoTheLink) {
  SimulatedLink link;
  link.frame_bytes = [](Pacer::Plan plan) {
    return std::max(0.05 * plan.size.pixels(), 1.0 * plan.bytes);
  };
  link.move(15);
  const Frames frames = link.move(15);
  EXPECT_GT(frames_a_second(frames), 28);
  EXPECT_LE(size_changes(frames), 2);
  EXPECT_LT(worst_lag(frames), 0.25);
}

TEST(Pacer, StaysSaneWhateverTheClientSays) {
  std::mt19937_64 random(11);
  Pacer pacer;
  Pacer::Time now;
  std::uint64_t total = 0;
  for (int step = 0; step < 20'000; ++step) {
    now += std::chrono::microseconds(random() % 4 == 0 ? 0 : random() % 50'000);
    if (pacer.may_send()) {
      total += pacer.chunk_bytes();
      pacer.sent(pacer.chunk_bytes(), now);
    }
    pacer.acknowledged(random() % 8 == 0 ? random() : total - random() % 9000, now);
    const Extent wanted{int(1 + random() % 4000), int(1 + random() % 4000)};
    const auto plan = pacer.plan(wanted);
    pacer.decoded(Pacer::Duration(std::bit_cast<double>(random())));
    for (int i = 0; i < 3; ++i) pacer.made(plan.size, {}, Pacer::Duration(0.2), plan.bytes);
    ASSERT_EQ(Rect::of(plan.size).within(Rect::of(wanted)), Rect::of(plan.size));
    ASSERT_GT(plan.size.pixels(), 0);
    ASSERT_TRUE(plan.bytes > 100 && plan.bytes < 100'000'000) << plan.bytes;
  }
  pacer.acknowledged(total, now);
  EXPECT_TRUE(pacer.may_send());
  EXPECT_TRUE(pacer.has_room_for_frame(0, now));
}

}  // namespace
}  // namespace weft::stream
