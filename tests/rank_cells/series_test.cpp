// What is read, and what is kept, as the time changes.

#include "rank_cells/block.h"

namespace weft::test {
namespace {

Block series() { return {.times = {0, 10, 20}}; }

TEST(Series, ReadsTheMeshOnceAndOnlyTheFieldsInUse) {
  const Block block = series();
  with_cells(block, 1, [&](Communicator&, CellData& cells) {
    const auto mesh = cells.mesh(Device::scalar);
    const int point_reads = block.reads->points;
    std::weak_ptr<const CellValues> earlier;
    for (const double time : block.times) {
      cells.go_to(time, false);
      EXPECT_TRUE(earlier.expired());
      earlier = cells.point_values(noise_field, Device::scalar);
      EXPECT_NEAR(cells.range({noise_field}).low, time, 1);
      EXPECT_EQ(cells.mesh(Device::scalar), mesh);
      cells.read_ahead(time + 10);
    }
    EXPECT_EQ(block.reads->cells, 1);
    EXPECT_EQ(block.reads->points, point_reads);
    EXPECT_EQ(block.reads->fields, 3);
  });
}

TEST(Series, MovesTheMeshButNotOneThatIsStillHeld) {
  Block block = series();
  block.velocity = {1, 0, 0};
  with_cells(block, 3, [&](Communicator&, CellData& cells) {
    const Bounds first = cells.facts().bounds;
    const auto held = cells.mesh(Device::scalar);
    const std::vector<Vec3f> positions = held->positions.to_vector();
    cells.read_ahead(10);
    cells.go_to(10, true);
    EXPECT_NEAR(cells.facts().bounds.low.x, first.low.x + 10, 1e-9);
    EXPECT_NEAR(cells.lasting_bounds().extent().x, first.extent().x + 20, 1e-9);
    EXPECT_EQ(held->positions.to_vector(), positions);
    const auto mesh = cells.mesh(Device::scalar);
    for (const Vec3f& position : mesh->positions.span())
      EXPECT_NEAR(mesh->to_world.point(vector_cast<double>(position)).x, 13, 3.3);
  });
  EXPECT_EQ(block.reads->cells, 3);
}

TEST(Series, HasOneRangeForAFilmAndKeepsOneThatIsHeld) {
  with_cells(series(), 2, [](Communicator&, CellData& cells) {
    const ValueRange first = cells.range({noise_field});
    cells.go_to(10, true);
    EXPECT_EQ(cells.range({noise_field}).low, first.low);
    EXPECT_NEAR(cells.range({noise_field}).high, first.high + 20, 1e-5);
    cells.go_to(0, false);
    EXPECT_EQ(cells.range({noise_field}).high, first.high);
    cells.hold();
    cells.forget_steps();
    cells.go_to(20, false);
    EXPECT_EQ(cells.range({noise_field}).high, first.high);
  });
}

TEST(Series, SpreadsTheVolumeOverTheValuesOnceForAFilm) {
  with_cells(series(), 2, [](Communicator&, CellData& cells) {
    const auto volumes_at = [&](double time, bool whole_series) {
      cells.go_to(time, whole_series);
      return cells.volumes({noise_field, magnitude, true}, {-5, 25}, 3);
    };
    const std::vector<double> last = volumes_at(20, false);
    EXPECT_GT(last[2], 0);
    EXPECT_EQ(volumes_at(0, false)[2], 0);
    for (const double time : {0, 10, 20}) EXPECT_EQ(volumes_at(time, true), last);
  });
}

}  // namespace
}  // namespace weft::test
