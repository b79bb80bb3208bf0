#include <algorithm>

#include "live/sitting.h"

namespace weft::test {
namespace {

constexpr const char* building = "building layer";

Layer isosurface_at(double value) { return {.type = LayerType::isosurface, .values = {value}}; }

/// The picture while the first layer is as `completeness` says, and the finished one.
std::array<Image, 2> preview_and_result(Sitting& sitting, Scene scene, Completeness completeness) {
  scene.camera = {.position = Triple{70, -60, 60}, .look_at = Triple{12, 12, 14}};
  const Status& status = sitting.show_until(scene, building);
  EXPECT_FALSE(status.finished);
  EXPECT_EQ(status.reports.at(0).completeness, completeness);
  const std::uint64_t version = status.version;
  const Image preview = sitting.picture();
  sitting.release();
  EXPECT_GT(sitting.settle().version, version);
  EXPECT_TRUE(shows(sitting, scene));
  return {preview, sitting.picture()};
}

TEST(LiveProgress, AGridIsFirstShownCoarsely) {
  const Scratch scratch;
  const DataSpec ball = write_volume(scratch, {48, 48, 48}, [](const Vec3& at) {
    return 100 - 3 * length(at - Vec3{22, 20, 24});
  });
  for (const Layer& layer : {isosurface_at(50), hazy_volume(), Layer{.type = LayerType::slice}}) {
    std::optional<Image> on_one_rank;
    on_few_ranks(0, [&](Sitting& sitting) {
      const auto [coarse, fine] =
          preview_and_result(sitting, plain_scene(ball, {layer}), Completeness::approximate);
      if (!sitting.ranks.is_root()) return;
      EXPECT_NE(coarse.pixels, fine.pixels);
      EXPECT_NEAR(coarse.covered(), fine.covered(), 0.2 * fine.covered());
      EXPECT_GT(psnr(coarse, fine), 20);
      EXPECT_TRUE(same_picture(coarse, on_one_rank.value_or(coarse), 1e-3));
      on_one_rank = coarse;
    });
  }
}

TEST(LiveProgress, WhatCannotBeSkimmedIsFirstShownInPart) {
  const Scratch scratch;
  for (const DataSpec& data : {write_grid_series(scratch), write_cell_series(scratch)})
    on_few_ranks(0, [&](Sitting& sitting) {
      const auto [part, whole] = preview_and_result(
          sitting, plain_scene(data, {{.type = LayerType::isosurface}}), Completeness::partial);
      if (!sitting.ranks.is_root()) return;
      EXPECT_GT(part.covered(), 0);
      EXPECT_LT(part.covered(), whole.covered() / 2);
    });
}

TEST(LiveProgress, GeometryComesBeforeItsColours) {
  const Scratch scratch;
  for (const DataSpec& data : {write_grid_series(scratch), write_cell_series(scratch)})
    on_few_ranks(0, [&](Sitting& sitting) {
      const auto [grey, colored] = preview_and_result(
          sitting, plain_scene(data, {{.type = LayerType::slice}}), Completeness::incomplete);
      if (!sitting.ranks.is_root()) return;
      EXPECT_EQ(grey.covered(), colored.covered());
      EXPECT_TRUE(std::ranges::all_of(grey.pixels, [](Rgba8 pixel) { return pixel.r == pixel.b; }));
    });
}

TEST(LiveProgress, LoadedValuesAreSubsampledDuringADrag) {
  const Scratch scratch;
  const DataSpec grid = write_grid_series(scratch);
  on_few_ranks(0, [&](Sitting& sitting) {
    sitting.settle(plain_scene(grid, {isosurface_at(50)}));
    std::ignore = sitting.tasks();
    preview_and_result(sitting, plain_scene(grid, {isosurface_at(55)}), Completeness::approximate);
    EXPECT_LE(sitting.tasks().size(), 1);
  });
}

TEST(LiveProgress, TheOldResultShowsWhileQuickWorkIsDone) {
  const Scratch scratch;
  const DataSpec grid = write_volume(scratch, {48, 48, 48}, hills(1));
  on_few_ranks(endless_patience, [&](Sitting& sitting) {
    const Layer slice{.type = LayerType::slice};
    const Scene before = plain_scene(grid, {slice, isosurface_at(50)});
    const std::uint64_t version = sitting.settle(before).version;
    std::ignore = sitting.tasks();

    const Status& status =
        sitting.show_until(plain_scene(grid, {slice, isosurface_at(60)}), building);
    EXPECT_EQ(status.revision, 2);
    EXPECT_EQ(status.version, version);
    EXPECT_EQ(status.reports[0].completeness, Completeness::full);
    EXPECT_EQ(status.reports[1].completeness, Completeness::waiting);
    EXPECT_EQ(status.task, sitting.ranks.is_root() ? "building layer 2" : "");
    EXPECT_TRUE(shows(sitting, before));

    // The job under way ends, and then only the newest is begun.
    sitting.show(plain_scene(grid, {isosurface_at(40)}));
    sitting.show(plain_scene(grid, {slice, isosurface_at(60), isosurface_at(70)}));
    sitting.ranks.check_in();
    sitting.release();
    sitting.settle();
    const std::vector<std::string> built{"building layer 2", "building layer 3"};
    EXPECT_TRUE(!sitting.ranks.is_root() || sitting.tasks(1) == built);
  });
}

/// Holds the reading of a field, shows `next`, and says whether the reading came to its end.
bool reads_on(Sitting& sitting, Layer next) {
  const Scene scene = plain_scene({"demo:32x32x600"}, {isosurface_at(0.5)});
  sitting.show_until(scene, "reading");
  std::ignore = sitting.tasks();
  sitting.show(plain_scene(scene.data, {std::move(next)}));
  sitting.ranks.check_in();
  sitting.release();
  EXPECT_TRUE(sitting.settle().finished);
  return std::ranges::count(sitting.tasks(1), "reading " + scene.data.path) > 0;
}

TEST(LiveProgress, ReadingIsCancelledOnlyIfItIsOfNoUse) {
  run_on_threads(1, [](Communicator& ranks) {
    Sitting sitting(ranks, 0);
    EXPECT_FALSE(reads_on(sitting, {.type = LayerType::surface, .color = {.field = "red"}}));
    EXPECT_TRUE(reads_on(sitting, isosurface_at(0.4)));
  });
}

TEST(LiveProgress, CancellingAnyTaskLeavesTheDataFitForTheNextScene) {
  const Scratch scratch;
  for (const DataSpec& data : {write_grid_series(scratch), write_cell_series(scratch)})
    for (const char* task : {"reading", building})
      on_few_ranks(0, [&](Sitting& sitting) {
        const Scene last = plain_scene(data, {{.type = LayerType::slice}, isosurface_at(50)});
        Scene film = last;
        film.time = {TimeChoice::Kind::all};
        sitting.settle(last);
        sitting.show_until(film, task);
        sitting.show(last);
        sitting.release();
        EXPECT_TRUE(sitting.settle().finished);
        EXPECT_TRUE(shows(sitting, last));
      });
}

TEST(LiveProgress, DestructionEndsTheWorkAndDropsTheTasks) {
  std::atomic<int> tasks_run = 0;
  on_few_ranks(endless_patience, [&](Sitting& sitting) {
    const Scene large = plain_scene({"demo:128x128x8000"}, {isosurface_at(0.5)});
    sitting.show_until(large, "reading");
    sitting.live.later([&](Renderer&) { ++tasks_run; });
  });
  EXPECT_EQ(tasks_run, 0);
}

}  // namespace
}  // namespace weft::test
