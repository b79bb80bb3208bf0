#include "flows.h"

namespace weft::test {
namespace {

using FlowAcrossRanks = OnEachDevice;
WEFT_ON_EACH_DEVICE(FlowAcrossRanks);

Layer plane_of_seeds(int count, double duration) {
  return {.type = LayerType::streamlines,
          .seeds = {.shape = Seeds::Shape::plane, .count = count, .u = {1, 0, 0}, .v = {0, 1, 0}},
          .duration = duration,
          .direction = FlowDirection::both};
}

// Some seeds lie in faces between ranks, and the flow would magnify any difference in rounding.
TEST_P(FlowAcrossRanks, GivesTheSameBitsAsOneProcess) {
  for (const Cells cells : all_cells) {
    const Scratch scratch;
    const Scene scene = plain_scene(write_flow(scratch, {cells, chaos}), {plane_of_seeds(25, 6)});
    const std::vector<Line> alone = extract_lines(scene, Device::scalar);
    ASSERT_EQ(alone.size(), 25);
    for (const Line& line : alone) EXPECT_GT(line.points.size(), 5);
    EXPECT_TRUE(extract_lines(scene, device(), 2 + static_cast<int>(device())) == alone)
        << int(cells);
  }
}

// As a decomposed case and its reconstruction differ.
TEST(Flow, TheOrderOfCellsChangesNoBit) {
  for (const Cells cells : {Cells::tetrahedra, Cells::mixed, Cells::polyhedra}) {
    const Scratch scratch;
    const auto lines = [&](bool reversed) {
      const DataSpec data =
          write_flow(scratch, {.cells = cells, .velocity = chaos, .reversed = reversed});
      return extract_lines(plain_scene(data, {plane_of_seeds(25, 6)}));
    };
    EXPECT_TRUE(lines(true) == lines(false)) << int(cells);
  }
}

TEST(Flow, AStepMayPassSeveralRanks) {
  for (const Cells cells : {Cells::grid, Cells::mixed}) {
    const Scratch scratch;
    Layer layer = plane_of_seeds(16, 8);
    layer.step = 1;
    const Scene scene = plain_scene(
        write_flow(scratch, {.cells = cells, .velocity = rotation, .side = 12}), {layer});
    EXPECT_TRUE(extract_lines(scene, fastest_cpu(), 13) == extract_lines(scene)) << int(cells);
  }
}

TEST(Flow, RanksMayHaveNoCells) {
  for (const Cells cells : {Cells::image, Cells::polygons, Cells::polyhedra}) {
    const Scratch scratch;
    const Scene scene =
        plain_scene(write_flow(scratch, {.cells = cells, .velocity = rotation, .side = 2}),
                    {plane_of_seeds(3, 4)});
    EXPECT_TRUE(extract_lines(scene, fastest_cpu(), 7) == extract_lines(scene)) << int(cells);
  }
}

TEST_P(FlowAcrossRanks, KeepsThePictureOfDefaultLinesAndTubes) {
  for (const bool tubes : {false, true}) {
    const Scratch scratch;
    const Layer layer{.type = LayerType::streamlines,
                      .color = {.field = tubes ? "s" : ""},
                      .seeds = {.count = 20},
                      .tubes = tubes};
    const Scene scene =
        plain_scene(write_flow(scratch, {tubes ? Cells::mixed : Cells::grid, chaos}), {layer});
    const Image alone = render(scene, device());
    EXPECT_GT(alone.covered(), 0.01);
    EXPECT_TRUE(same_picture(render(scene, device(), 3), alone));
  }
}

TEST(Flow, MotorBikeHasTheSameLinesOnAnyRanks) {
  WEFT_SKIP_WITHOUT_REFERENCE_DATA();
  Layer inlet{.type = LayerType::streamlines,
              .seeds = {.shape = Seeds::Shape::patch, .count = 30, .patches = {"inlet"}}};
  const Scene scene = plain_scene({reference_data("openfoam/motorBike")},
                                  {inlet, {.type = LayerType::streamlines}});
  const std::vector<Line> alone = extract_lines(scene);
  ASSERT_EQ(alone.size(), 130);
  for (int seed = 0; seed < 30; ++seed) {
    EXPECT_NEAR(alone[seed].points.front().x, -5, 0.01);
    EXPECT_NEAR(alone[seed].points.back().x, 15, 0.01);
  }
  for (const int ranks : {4, 7})
    EXPECT_TRUE(extract_lines(scene, fastest_cpu(), ranks) == alone) << ranks;
}

}  // namespace
}  // namespace weft::test
