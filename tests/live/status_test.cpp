#include <algorithm>

#include "live/sitting.h"

namespace weft::test {
namespace {

Scene default_scene(const DataSpec& data) {
  Scene scene = plain_scene(data, {});
  scene.layers.reset();
  return scene;
}

void expect_same_picture_from_explicit_layers(const DataSpec& data) {
  on_few_ranks(endless_patience, [&](Sitting& sitting) {
    const Scene scene = default_scene(data);
    Scene explicit_scene = scene;
    const Status first = sitting.settle(scene);
    explicit_scene.layers = first.layers;
    EXPECT_EQ(std::ranges::count(first.layers, LayerType::automatic, &Layer::type), 0);
    EXPECT_TRUE(shows(sitting, explicit_scene)) << data.path;
    EXPECT_EQ(sitting.settle(explicit_scene).version, first.version);

    Scene chosen = plain_scene(data, {});
    for (const LayerReport& report : first.reports) chosen.layers->push_back(report.chosen);
    // Only a volume that leaves `shade` open leaves faint matter unlit.
    explicit_scene.layers->front().shade = chosen.layers->front().shade;
    sitting.settle(explicit_scene);
    const Image usual = sitting.picture();
    EXPECT_TRUE(sitting.settle(chosen).finished);
    const Image written_out = sitting.picture();
    EXPECT_TRUE(!sitting.ranks.is_root() || psnr(written_out, usual) > 40) << data.path;
  });
}

TEST(LiveStatus, DefaultsAreWrittenOut) {
  const Scratch scratch;
  for (const DataSpec& data :
       {write_grid_series(scratch), write_cell_series(scratch), write_shards(scratch, 10, 20)})
    expect_same_picture_from_explicit_layers(data);
}

TEST(LiveStatus, ABodyIsWrittenOutAsItsPatches) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  expect_same_picture_from_explicit_layers({reference_data("openfoam/motorBike")});
}

TEST(LiveStatus, ComesBeforeAnyFieldIsRead) {
  const Scratch scratch;
  const DataSpec grid = write_grid_series(scratch), cells = write_cell_series(scratch);
  on_few_ranks(endless_patience, [&](Sitting& sitting) {
    const Status& status = sitting.show_until(
        plain_scene(grid, {{.type = LayerType::isosurface},
                           {.type = LayerType::slice, .data = cells, .color = {.field = "U"}}}),
        "building");
    EXPECT_EQ(status.times, (std::vector<double>{0, 1, 2}));
    EXPECT_EQ(status.time, 2);
    EXPECT_EQ(status.data.at(0).kind, "grid");
    EXPECT_EQ(status.data.at(1).kind, "cells");
    EXPECT_EQ(status.data[1].description.cells, 6 * 6 * 24);
    EXPECT_EQ(status.data[1].description.fields.size(), 2);
    EXPECT_EQ(status.reports.at(0).chosen.field, "a");
    EXPECT_EQ(status.reports.at(1).data, 1);
    EXPECT_EQ(status.reports[1].bounds, (std::array<double, 6>{0, 18, 0, 18, 0, 24}));
    EXPECT_EQ(status.reports[1].chosen.origin, (Triple{9, 9, 12}));

    sitting.release();
    const Status& full = sitting.settle();
    EXPECT_EQ(full.reports[0].chosen.values.size(), 1);
    EXPECT_TRUE(full.reports[0].chosen.color.solid);
    const Coloring& color = full.reports[1].chosen.color;
    EXPECT_EQ(color.range, (Range{color.stops.front().value, color.stops.back().value}));
    EXPECT_EQ(color.stops.front().value, 2);
    EXPECT_TRUE(!sitting.ranks.is_root() || mentions(sitting.notes.at(0), "isosurface at a"));
  });
}

TEST(LiveStatus, ABadEditLeavesWhatShowsAndIsCheapToUndo) {
  const Scratch scratch;
  const Scene good = plain_scene(write_cell_series(scratch), {{.type = LayerType::slice}});
  const std::vector<std::pair<Layer, std::string>> mistakes{
      {{.type = LayerType::slice, .color = {.field = "q"}}, "has no field 'q'"},
      {{.type = LayerType::surface, .patches = {"lid"}}, "has no patch 'lid'"},
      {{.type = LayerType::slice, .data = DataSpec{scratch.path("none.nrrd")}}, "none.nrrd"},
      {{.type = LayerType::slice, .opacity = 2}, "opacity"}};
  on_few_ranks(0, [&](Sitting& sitting) {
    const std::uint64_t version = sitting.settle(good).version;
    std::ignore = sitting.tasks();
    for (const auto& [layer, words] : mistakes) {
      const Status& status = sitting.settle(plain_scene(good.data, {layer}));
      EXPECT_TRUE(mentions(status.failure.value_or(""), words));
      EXPECT_FALSE(status.finished);
      EXPECT_EQ(status.layers, *good.layers);
      EXPECT_TRUE(shows(sitting, good));
      EXPECT_EQ(sitting.settle(good).failure, std::nullopt);
      EXPECT_EQ(status.version, version);
    }
    EXPECT_EQ(sitting.tasks(), std::vector<std::string>());
  });
}

TEST(LiveStatus, AHiddenLayerKeepsItsPlaceAndItsColour) {
  const Scratch scratch;
  const Layer shell{.type = LayerType::isosurface, .values = {50}};
  const Scene both = plain_scene(write_grid_series(scratch), {shell, shell});
  Scene one = both;
  one.layers->front().visible = false;
  on_few_ranks(0, [&](Sitting& sitting) {
    const Status& status = sitting.settle(one);
    const std::optional<Rgb> color = status.reports.at(1).chosen.color.solid;
    EXPECT_FALSE(status.reports[0].chosen.visible);
    EXPECT_TRUE(!sitting.ranks.is_root() || sitting.tasks(1).back() == "building layer 2");
    sitting.settle(both);
    EXPECT_EQ(status.reports[1].chosen.color.solid, color);
    EXPECT_NE(status.reports[0].chosen.color.solid, color);
  });
}

TEST(LiveStatus, ASceneWithoutLayersStillHasItsData) {
  const Scratch scratch;
  const Scene bare = plain_scene(write_cell_series(scratch), {});
  on_few_ranks(0, [&](Sitting& sitting) {
    const Status& status = sitting.settle(bare);
    EXPECT_EQ(status.data.at(0).spec, bare.data);
    EXPECT_EQ(status.times.size(), 3);
    EXPECT_TRUE(shows(sitting, bare));
  });
}

}  // namespace
}  // namespace weft::test
