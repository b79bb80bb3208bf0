#include <array>
#include <barrier>

#include "absence.h"
#include "on_threads.h"
#include "submission.h"

namespace weft::test {
namespace {

constexpr int three_ranks = 3;

std::string the_same_error(const std::vector<std::string>& errors) {
  EXPECT_NE(errors[0], "no error");
  EXPECT_EQ(errors, std::vector(errors.size(), errors[0]));
  return errors[0];
}

using Attempt = std::function<void(int rank, Compositor&, Submission&)>;

/// Makes an attempt at `shot` between two good frames. Returns the error, which all must share.
std::string error_between_good_frames(const Shot& shot, const Attempt& attempt) {
  std::vector<std::string> errors(three_ranks);
  for (const CompositorOptions& options : both_ways()) {
    on_each_rank(three_ranks, [&](Communicator& ranks) {
      Compositor compositor(ranks, options);
      const Submission good(shot, ranks.rank(), compositor);
      Submission bad(shot, ranks.rank(), compositor);
      EXPECT_EQ(good.fault_in(good.composite(compositor)), "");
      errors[ranks.rank()] = error_of([&] { attempt(ranks.rank(), compositor, bad); });
      EXPECT_EQ(good.fault_in(good.composite(compositor)), "");
    });
    the_same_error(errors);
  }
  return errors[0];
}

struct Spoiler {
  const char* name;
  std::function<void(Submission&)> spoil;
  Operator merge = Operator::nearest;
};

constexpr int every_rank = -1;

std::string error_from(const Spoiler& spoiler, int culprit = 2) {
  SCOPED_TRACE(text_of(spoiler.name, " on rank ", culprit));
  Shot shot = plain_shot(three_ranks, {4, 4}, spoiler.merge);
  // Room for frames that are said to be wider, or to have larger pixels.
  for (Part& part : shot.parts) part.color.row_padding = 64, part.depth.row_padding = 4;
  return error_between_good_frames(shot, [&](int rank, Compositor& compositor, Submission& mine) {
    if (rank == culprit || culprit == every_rank) spoiler.spoil(mine);
    mine.composite(compositor);
  });
}

template <class T, T... values>
constexpr std::array<T, sizeof...(values)> list_of{values...};

template <Tile... tiles>
void set_tiles(Submission& mine) {
  mine.frame.destination = Destination::tiles;
  mine.frame.tiles = list_of<Tile, tiles...>;
}

TEST(Disagreement, OnTheSizeNamesBothSizes) {
  EXPECT_EQ(error_from({"size",
                        [](Submission& s) {
                          s.frame.size = {5, 4};
                        }}),
            "ranks disagree on the image size: rank 0 has 4x4, rank 2 has 5x4");
}

TEST(Disagreement, OnAFrameFailsItEverywhere) {
  static constexpr std::array<std::byte, 3> other_empty{};
  const Spoiler spoilers[] = {
      {"format", [](Submission& s) { s.frame.format = PixelFormat::rgba16; }},
      {"format of the same size", [](Submission& s) { s.frame.format = PixelFormat::float32; }},
      {"operator", [](Submission& s) { s.frame.merge = Operator::maximum; }, Operator::over},
      {"order", [](Submission& s) { s.frame.order = list_of<int, 1, 0, 2>; }},
      {"keep_depth", [](Submission& s) { s.frame.keep_depth = true; }},
      {"destination", [](Submission& s) { s.frame.destination = Destination::distributed; }},
      {"root", [](Submission& s) { s.frame.root = 1; }},
      {"empty pixel", [](Submission& s) { s.frame.custom.empty = other_empty; }, Operator::custom}};
  for (const Spoiler& spoiler : spoilers)
    for (int culprit : {0, 2})
      EXPECT_TRUE(mentions(error_from(spoiler, culprit), "disagree")) << spoiler.name;
}

TEST(Disagreement, OnTheTilesFailsTheFrameEverywhere) {
  Shot shot = plain_shot(three_ranks, {4, 4});
  shot.destination = Destination::tiles;
  shot.tiles = {{{0, 0, 2, 4}, 1}};
  for (const Tile& other : {Tile{{0, 0, 3, 4}, 1}, Tile{{0, 0, 2, 4}, 0}}) {
    const auto attempt = [&](int rank, Compositor& compositor, Submission& mine) {
      if (rank == 1) mine.frame.tiles = {&other, 1};
      mine.composite(compositor);
    };
    EXPECT_TRUE(mentions(error_between_good_frames(shot, attempt), "disagree"));
  }
}

/// After it, the same communicator must serve a sound compositor.
std::string construction_error(void (*spoil)(CompositorOptions&), int culprit) {
  std::vector<std::string> errors(three_ranks);
  const Trial sound = plain_trial(test_options(), {plain_shot(three_ranks, {4, 4})});
  on_each_rank(three_ranks, [&](Communicator& ranks) {
    CompositorOptions options = test_options();
    if (ranks.rank() == culprit || culprit == every_rank) spoil(options);
    errors[ranks.rank()] = error_of([&] { const Compositor compositor(ranks, options); });
    EXPECT_EQ(play(ranks, sound).faults, "");
  });
  return the_same_error(errors);
}

TEST(Disagreement, OnOptionsFailsEveryConstructor) {
  void (*const spoilers[])(CompositorOptions&) = {
      [](CompositorOptions& o) { o.schedule = "binary-swap"; },
      [](CompositorOptions& o) { o.ranks_per_node = 2; },
      [](CompositorOptions& o) { o.skip_unchanged = true; },
      [](CompositorOptions& o) { o.interlace = false; },
      [](CompositorOptions& o) { o.progress = ProgressMode::steps; },
      [](CompositorOptions& o) { o.frames_at_once = 2; },
      [](CompositorOptions& o) { o.fragment_budget = 1000; }};
  for (const auto& spoil : spoilers)
    EXPECT_TRUE(mentions(construction_error(spoil, 2), "disagree")) << &spoil - spoilers;
}

TEST(InvalidInput, InOptionsFailsEveryConstructor) {
  for (int culprit : {1, every_rank}) {
    EXPECT_TRUE(mentions(
        construction_error([](CompositorOptions& o) { o.schedule = "binary-swop"; }, culprit),
        "binary-swop"));
    construction_error([](CompositorOptions& o) { o.frames_at_once = 0; }, culprit);
    construction_error([](CompositorOptions& o) { o.frames_at_once = 9; }, culprit);
  }
}

TEST(InvalidInput, InAFrameFailsItEverywhere) {
  using enum Operator;
  static constexpr std::array<std::byte, 1025> huge_pixel{};
  const Spoiler spoilers[] = {
      {"no width", [](Submission& s) { s.frame.size.width = 0; }},
      {"negative height", [](Submission& s) { s.frame.size.height = -4; }},
      {"too wide", [](Submission& s) { s.frame.size.width = Compositor::largest_side + 1; }},
      {"too high", [](Submission& s) { s.frame.size.height = Compositor::largest_side + 1; }},
      {"short order", [](Submission& s) { s.frame.order = list_of<int, 0, 1>; }},
      {"rank twice in order", [](Submission& s) { s.frame.order = list_of<int, 0, 1, 1>; }},
      {"no such rank in order", [](Submission& s) { s.frame.order = list_of<int, 0, 1, 3>; }},
      {"negative rank in order", [](Submission& s) { s.frame.order = list_of<int, 0, -1, 2>; }},
      {"no such root", [](Submission& s) { s.frame.root = 3; }},
      {"negative root", [](Submission& s) { s.frame.root = -1; }},
      {"tile outside", set_tiles<Tile{{2, 2, 5, 4}, 0}>},
      {"no such owner", set_tiles<Tile{{0, 0, 4, 4}, 3}>},
      {"drawn outside",
       [](Submission& s) {
         s.image.drawn = {0, 0, 4, 5};
       }},
      {"drawn before the frame",
       [](Submission& s) {
         s.image.drawn = {-1, 0, 3, 4};
       }},
      {"area outside",
       [](Submission& s) {
         s.image.area = {1, 0, 5, 4};
       }},
      {"no depth", [](Submission& s) { s.image.depth = {}; }},
      {"blending a field", [](Submission& s) { s.frame.format = PixelFormat::float32; }, over},
      {"flat image, deep operator", [](Submission& s) { s.frame.merge = deep; }},
      {"deep image, flat operator", [](Submission& s) { s.frame.merge = over; }, deep},
      {"no custom function", [](Submission& s) { s.frame.custom.merge = nullptr; }, custom},
      {"no empty pixel", [](Submission& s) { s.frame.custom.empty = {}; }, custom},
      {"huge pixel", [](Submission& s) { s.frame.custom.empty = huge_pixel; }, custom},
      {"too few starts", [](Submission& s) { s.deep.starts = s.deep.starts.first(16); }, deep},
      {"too few fragments", [](Submission& s) { s.deep.fragments = s.deep.fragments.first(1); },
       deep},
      {"falling starts",
       [](Submission& s) {
         s.deep.starts = list_of<std::uint32_t, 0, 2, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2>;
       },
       deep}};
  for (const Spoiler& spoiler : spoilers)
    for (int culprit : {1, every_rank}) error_from(spoiler, culprit);
}

TEST(InvalidInput, InTheOutputFailsTheFrameEverywhere) {
  static std::array<Rgba8, 16> output;
  const Spoiler spoilers[] = {{"too small",
                               [](Submission& s) {
                                 s.frame.into = {{output.data()}, {}, {0, 0, 4, 3}};
                               }},
                              {"no colours", [](Submission& s) {
                                 s.frame.into = {{}, {}, {0, 0, 4, 4}};
                               }}};
  for (const Spoiler& spoiler : spoilers) error_from(spoiler, 0);
}

TEST(Refusal, GivesItsReasonToAllRanks) {
  const auto attempt = [](int rank, Compositor& compositor, Submission& mine) {
    (rank == 1 ? compositor.refuse("out of ink") : mine.start(compositor)).finish();
  };
  EXPECT_TRUE(
      mentions(error_between_good_frames(plain_shot(three_ranks, {4, 4}), attempt), "out of ink"));
}

TEST(Refusal, SparesTheOtherFramesInFlight) {
  const Shot shot = plain_shot(three_ranks, {61, 33});
  for (CompositorOptions options : both_ways()) {
    options.frames_at_once = 3;
    on_each_rank(three_ranks, [&](Communicator& ranks) {
      Compositor compositor(ranks, options);
      const Submission mine(shot, ranks.rank(), compositor);
      PendingComposite before = mine.start(compositor);
      PendingComposite refused = ranks.is_root() ? compositor.refuse("no") : mine.start(compositor);
      EXPECT_EQ(mine.fault_in(mine.composite(compositor)), "");
      EXPECT_THROW(refused.finish(), Error);
      EXPECT_EQ(mine.fault_in(before.finish()), "");
    });
  }
}

TEST(ThrowingOperator, FailsThisFrameAndTheNextOnAllRanks) {
  Shot shot = plain_shot(three_ranks, {257, 129}, Operator::custom);
  // Both other ranks need the band that rank 1 merges.
  shot.destination = Destination::tiles;
  shot.tiles = {{Rect::of(shot.size), 0}, {Rect::of(shot.size), 2}};
  for (CompositorOptions options : both_ways()) {
    options.schedule = "direct-send";
    on_each_rank(three_ranks, [&](Communicator& ranks) {
      Compositor compositor(ranks, options);
      const Submission good(shot, ranks.rank(), compositor);
      Submission bad(shot, ranks.rank(), compositor);
      if (ranks.rank() == 1)
        bad.frame.custom.merge = [](void*, const void*, const void*, void*, std::size_t) {
          throw std::runtime_error("the operator broke");
        };
      const std::string error = error_of([&] { bad.composite(compositor); });
      EXPECT_TRUE(mentions(error, "the operator broke")) << "on rank " << ranks.rank();
      EXPECT_EQ(error_of([&] { good.composite(compositor); }), error);
    });
  }
}

void expect_rank_two_is_named(Absence when) {
  for (const CompositorOptions& options : both_ways()) {
    std::barrier all(5);
    on_each_rank(5, [&](Communicator& ranks) {
      EXPECT_EQ(miss_rank_two(ranks, options, when, [&] { all.arrive_and_wait(); }), "");
    });
  }
}

TEST(MissingRank, IsNamedAtConstruction) { expect_rank_two_is_named(Absence::at_construction); }
TEST(MissingRank, IsNamedAtTheStartOfAFrame) { expect_rank_two_is_named(Absence::at_start); }
TEST(MissingRank, IsNamedInMidFrame) { expect_rank_two_is_named(Absence::in_mid_frame); }

}  // namespace
}  // namespace weft::test
