#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <thread>

#include "on_threads.h"
#include "reference.h"
#include "submission.h"

namespace weft::test {
namespace {

/// Repeats `step` until it returns true. False if it never does.
bool eventually(const std::function<bool()>& step) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  for (; std::chrono::steady_clock::now() < end; std::this_thread::yield())
    if (step()) return true;
  return false;
}

/// The compositors of all ranks, for one thread to drive.
class AllRanks {
 public:
  explicit AllRanks(const Trial& trial)
      : communicators_(thread_ranks(static_cast<int>(trial.options.size()))),
        compositors_(communicators_.size()) {
    std::vector<std::jthread> threads(compositors_.size());
    for (std::size_t rank = 0; rank < threads.size(); ++rank)
      threads[rank] = std::jthread(
          [&, rank] { compositors_[rank].emplace(*communicators_[rank], trial.options[rank]); });
  }

  void start(const Shot& shot, int rank) {
    Compositor& compositor = *compositors_[rank];
    pending_.push_back(submitted_.emplace_back(shot, rank, compositor).start(compositor));
  }
  void start(const Shot& shot) {
    for (int rank = 0; rank < shot.ranks(); ++rank) start(shot, rank);
  }
  void progress() {
    for (auto& compositor : compositors_) compositor->progress();
  }
  [[nodiscard]] bool ready() const {
    return std::ranges::all_of(pending_, &PendingComposite::ready);
  }
  /// Returns how often each rank called progress(), or -1 if the frames never became ready.
  int progress_until_ready() {
    int calls = 0;
    const auto step = [&] {
      if (ready()) return true;
      progress();
      ++calls;
      return false;
    };
    return eventually(step) ? calls : -1;
  }
  /// Last started, first finished.
  std::vector<CompositeStatistics> finish_and_check() {
    std::vector<CompositeStatistics> statistics;
    for (std::size_t i = pending_.size(); i-- > 0;) {
      const Composite result = pending_[i].finish();
      EXPECT_EQ(submitted_[i].fault_in(result), "") << "in start number " << i;
      statistics.push_back(result.statistics());
    }
    return statistics;
  }

 private:
  std::vector<std::unique_ptr<Communicator>> communicators_;
  std::vector<std::optional<Compositor>> compositors_;
  std::deque<Submission> submitted_;
  std::vector<PendingComposite> pending_;
};

std::vector<Shot> different_shots(int ranks, int count) {
  std::vector<Shot> shots(count, plain_shot(ranks, {61, 33}));
  for (int i = 0; i < count; ++i) shots[i].paint = i;
  return shots;
}

TEST(OneThread, DrivesAllRanksThroughSeveralFrames) {
  int seed = 30'000'000;
  for (const std::string& schedule : compositor_names())
    for (Transport transport : host_transports) {
      ++seed;
      Trial trial =
          random_trial(seed, {schedule, all_operators[seed % 5], transport, 2 + seed % 6});
      for (CompositorOptions& options : trial.options)
        options.progress = seed % 4 ? ProgressMode::calls : ProgressMode::steps;
      SCOPED_TRACE(text_of(trial));
      AllRanks all(trial);
      for (const Shot& shot : trial.shots) all.start(shot);
      ASSERT_GE(all.progress_until_ready(), 0);
      all.finish_and_check();
      if (HasFailure()) return;
    }
}

TEST(PendingFrames, AreNotReadyBeforeAllRanksHaveStarted) {
  for (const CompositorOptions& options : both_ways()) {
    const Trial trial = plain_trial(options, different_shots(2, 1));
    AllRanks all(trial);
    all.start(trial.shots[0], 0);
    for (int i = 0; i < 20; ++i) all.progress();
    EXPECT_FALSE(all.ready());
    all.start(trial.shots[0], 1);
    ASSERT_GE(all.progress_until_ready(), 0);
    all.finish_and_check();
  }
}

TEST(PendingFrames, AreFinishedInAnyOrder) {
  for (CompositorOptions options : both_ways())
    for (ProgressMode mode : {ProgressMode::calls, ProgressMode::steps, ProgressMode::thread})
      for (int at_once : {1, 3, 8}) {
        options.progress = mode;
        options.frames_at_once = at_once;
        Trial trial = plain_trial(options, different_shots(4, 11));
        trial.seed = at_once;
        trial.in_flight = true;
        play_on_threads(trial);
      }
}

TEST(PendingFrames, BorrowNothingButPixels) {
  Shot shot = plain_shot(3, {61, 33}, Operator::custom);
  shot.order = {2, 0, 1};
  shot.destination = Destination::tiles;
  shot.tiles = {{{0, 0, 40, 33}, 1}, {{30, 5, 61, 30}, 0}};
  on_each_rank(3, [&](Communicator& ranks) {
    Compositor compositor(ranks, test_options());
    const Submission mine(shot, ranks.rank(), compositor);
    PendingComposite ahead = mine.start(compositor);  // so that the next has to wait its turn
    Shot lent = shot;
    std::vector empty(mine.frame.custom.empty.begin(), mine.frame.custom.empty.end());
    Frame frame = mine.frame;
    frame.order = lent.order;
    frame.tiles = lent.tiles;
    frame.custom.empty = empty;
    PartialImage image = mine.image;
    PendingComposite pending = compositor.start(frame, image);
    std::ranges::reverse(lent.order);
    std::ranges::reverse(lent.tiles);
    std::ranges::fill(empty, std::byte{1});
    frame = {};
    image = {};
    EXPECT_EQ(mine.fault_in(pending.finish()), "");
  });
}

TEST(PendingFrames, AreWaitedForWhenDroppedOrOverwritten) {
  std::vector<Shot> shots = different_shots(3, 2);
  shots[0].parts[0].into = Into::other_arrays;
  for (const CompositorOptions& options : both_ways())
    on_each_rank(3, [&](Communicator& ranks) {
      Compositor compositor(ranks, options);
      const auto expect_written = [&](const Submission& dropped) {
        if (!ranks.is_root()) return;
        const Rect all = Rect::of(shots[0].size);
        EXPECT_EQ(first_wrong_pixel(shots[0], *dropped.frame.into, Memory::host, all, all), "");
      };
      const Submission dropped(shots[0], ranks.rank(), compositor);
      static_cast<void>(dropped.start(compositor));
      expect_written(dropped);

      static_cast<void>(compositor.refuse("a dropped frame's error goes with it"));

      const Submission overwritten(shots[0], ranks.rank(), compositor);
      const Submission kept(shots[1], ranks.rank(), compositor);
      PendingComposite pending = overwritten.start(compositor);
      pending = kept.start(compositor);
      expect_written(overwritten);
      EXPECT_EQ(kept.fault_in(pending.finish()), "");
    });
}

TEST(Steps, SendAtMostOneMessageToTheOtherRankInACall) {
  CompositorOptions options = message_options();
  options.progress = ProgressMode::steps;
  const Trial trial = plain_trial(options, {plain_shot(2, {1100, 700})});
  AllRanks all(trial);
  all.start(trial.shots[0]);
  const int calls = 1 + all.progress_until_ready();
  ASSERT_GT(calls, 0);
  for (const CompositeStatistics& statistics : all.finish_and_check()) {
    EXPECT_GT(statistics.messages, 1);
    EXPECT_LE(statistics.messages, calls);
  }
}

TEST(CommunicationThread, FinishesFramesWithoutAnyCall) {
  for (CompositorOptions options : both_ways()) {
    options.progress = ProgressMode::thread;
    const Trial trial = plain_trial(options, different_shots(5, 3));
    AllRanks all(trial);
    for (const Shot& shot : trial.shots) all.start(shot);
    ASSERT_TRUE(eventually([&] { return all.ready(); }));
    all.finish_and_check();
  }
}

TEST(Results, OutliveLaterFramesAndTheCompositor) {
  for (const CompositorOptions& options : both_ways()) {
    Trial trial = plain_trial(options, different_shots(3, 12));
    trial.read_late = true;
    play_on_threads(trial);
  }
}

TEST(Results, AreTheCallersToChange) {
  const Shot shot = plain_shot(3, {257, 129});
  for (CompositorOptions options : both_ways()) {
    options.skip_unchanged = true;
    on_each_rank(3, [&](Communicator& ranks) {
      Compositor compositor(ranks, options);
      const Submission mine(shot, ranks.rank(), compositor);
      for (int frame = 0; frame < 4; ++frame) {
        const Composite result = mine.composite(compositor);
        EXPECT_EQ(mine.fault_in(result), "") << "in frame " << frame;
        for (const OutputImage& piece : result.pieces())
          for (int row = 0; row < piece.area.height(); ++row)
            std::memset(static_cast<char*>(piece.color.data) + row * piece.color.row_stride, 7,
                        piece.area.width() * sizeof(Rgba8));
      }
    });
  }
}

TEST(TwoCompositors, ShareACommunicatorWithEachOtherAndItsOwner) {
  const std::vector<Shot> shots = different_shots(4, 2);
  for (const CompositorOptions& options : both_ways())
    on_each_rank(4, [&](Communicator& ranks) {
      Compositor one(ranks, options), other(ranks, options);
      const Submission first(shots[0], ranks.rank(), one), second(shots[1], ranks.rank(), other);
      // Odd ranks start them the other way round, so that the frames' messages cross.
      std::optional<PendingComposite> a, b;
      if (ranks.rank() % 2) b = second.start(other);
      a = first.start(one);
      if (!b) b = second.start(other);
      EXPECT_EQ(ranks.reduce(1., Communicator::Reduction::sum), 4);
      EXPECT_EQ(first.fault_in(a->finish()), "");
      EXPECT_EQ(second.fault_in(b->finish()), "");
    });
}

}  // namespace
}  // namespace weft::test
