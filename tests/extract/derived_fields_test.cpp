#include "extract/derived_fields.h"

#include "data/partition.h"
#include "surfaces.h"

namespace weft::test {
namespace {

double mean_of_touching_cells(const Grid& grid, const Formula& formula, const Index3& point) {
  double sum = 0;
  int count = 0;
  for (int k = 0; k < 8; ++k) {
    const Index3 cell = point - Index3{k % 2, k / 2 % 2, k / 4};
    if (Box{cell, cell + Index3{1, 1, 1}}.within(grid.cell_box()).empty()) continue;
    sum += formula(cell);
    ++count;
  }
  return sum / count;
}

}  // namespace

TEST(DerivedFields, TakeAComponentOrTheLengthOfScaledVectors) {
  for (const ValueType type : all_value_types) {
    const Field vectors = field_of({"v", Association::cell, 2, type, 2, -1}, {2, 0, 3, 100});
    const Field second = scalar_of(vectors, 1);
    EXPECT_EQ(second.info.type, type);
    ASSERT_EQ(second.elements(), 2);
    EXPECT_EQ(value_at(second, 0), -1);
    EXPECT_EQ(value_at(second, 1), 199);
    EXPECT_NEAR(value_at(scalar_of(vectors, magnitude), 1), std::hypot(5, 199), 1e-4);
    EXPECT_EQ(value_at(scalar_of(second, magnitude), 0), -1) << "a scalar keeps its sign";
  }
}

TEST(DerivedFields, GiveEachPointTheMeanOfItsCellsInAnyBrick) {
  std::mt19937 random(1);
  for (const ValueType type : all_value_types) {
    const Grid grid = random_grid(random, 1, 9);
    const Formula formula = noise(random());
    const Partition partition(grid.cell_box(), 7);
    for (int rank = 0; rank < 7; ++rank) {
      const Brick brick{grid, partition.cells_of(rank)};
      const Field found = cells_to_points(
          brick, field_over(brick, {"", Association::cell, 2, type, 3, 1}, formula));
      const Field expected = field_over(
          brick, {"", Association::point, 2, ValueType::float64, 3, 1},
          [&](const Index3& point) { return mean_of_touching_cells(grid, formula, point); });
      ASSERT_EQ(found.elements(), expected.elements());
      for (std::size_t i = 0; i < 2 * found.elements(); ++i)
        ASSERT_EQ(value_at(found, i), value_at(expected, i));
    }
  }
}

}  // namespace weft::test
