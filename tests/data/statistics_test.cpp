#include "data/statistics.h"

#include <numeric>

#include "data/partition.h"
#include "data/threshold.h"
#include "support/meshes.h"
#include "support/support.h"

namespace weft::test {
namespace {

using ValueRanges = OnEachDevice;
WEFT_ON_EACH_DEVICE(ValueRanges);

ValueRange range_value_by_value(const Field& field, int component) {
  const std::size_t components = field.info.components;
  ValueRange range;
  for (std::size_t i = 0; i < field.elements(); ++i) {
    double value = value_at(field, i * components + std::max(component, 0));
    if (components == 2 && component == magnitude)
      value = std::hypot(value, value_at(field, 2 * i + 1));
    if (!std::isfinite(value)) continue;
    range.low = std::min(range.low, value);
    range.high = std::max(range.high, value);
    if (value > 0) range.lowest_positive = std::min(range.lowest_positive, value);
  }
  return range;
}

}  // namespace

TEST_P(ValueRanges, AreThoseOfTheFiniteValues) {
  std::mt19937 random(1);
  for (int round = 0; round < 120; ++round) {
    const int components = 1 + round / 10 % 2;
    const int component = components == 1 ? magnitude : round / 20 % 3 - 1;
    const FieldInfo info{"",
                         Association::point,
                         components,
                         all_value_types[round % 10],
                         round < 60 ? 1 : -0.5,
                         round < 60 ? 0 : 20.};
    const bool floating = info.type == ValueType::float32 || info.type == ValueType::float64;
    std::vector<double> values(components * (round % 13 == 0 ? 300'000 : random() % 200));
    for (double& value : values) {
      const double odd[] = {std::nan(""), infinity, -infinity, -1e30, 1e-30};
      value = floating && random() % 9 == 0 ? odd[random() % 5] : random() % 128;
    }
    Field field = field_of(info, values);
    const ValueRange expected = range_value_by_value(field, component);
    field.values.move_to(device());
    const ValueRange found = value_range(*thread_ranks(1).front(), field, component);
    EXPECT_DOUBLE_EQ(found.low, expected.low) << round;
    EXPECT_DOUBLE_EQ(found.high, expected.high) << round;
    EXPECT_DOUBLE_EQ(found.lowest_positive, expected.lowest_positive) << round;
  }
}

TEST(Thresholds, SortStoredValuesAsTheirMeaningsWould) {
  for (const double slope : {1.0, 0.1, -0.3})
    for (const double limit : {-1e9, -12.8, 0.0, 0.3, 3 * 0.1, 17.0, 127.0, 127.5}) {
      const Threshold test = at_least({.type = ValueType::int8, .slope = slope}, limit);
      for (int stored = -128; stored < 128; ++stored)
        ASSERT_EQ((stored >= test.pivot<std::int8_t>()) != test.inverted, stored * slope >= limit)
            << stored << " times " << slope << " against " << limit;
    }
}

TEST(Histograms, CountEachPointOnceAndSampleLargeGridsAlikeInAnyPartition) {
  for (const Grid& grid : {Grid{{9, 7, 5}}, Grid{{3, 2, 1}}, Grid{{131, 97, 89}}}) {
    std::vector<double> alone;
    for (const int size : {1, 2, 7})
      run_on_threads(size, [&](Communicator& ranks) {
        const Brick brick{grid, Partition(grid.cell_box(), size).cells_of(ranks.rank())};
        const Field field = field_over(brick, {.type = ValueType::uint8, .slope = 2},
                                       [](const Index3& p) { return p.x % 3; });
        const Histogram found = histogram(ranks, brick, field, value_range(ranks, field, 0), 4);
        if (size == 1) alone = found.counts;
        EXPECT_EQ(found.high, 4);
        EXPECT_EQ(found.counts, alone);
      });
    const double third = std::accumulate(alone.begin(), alone.end(), 0.0) / 3;
    EXPECT_EQ(alone, (std::vector{third, 0.0, third, third}));
    if (grid.points.x < 100) {
      EXPECT_EQ(3 * third, grid.point_box().count());
    }
  }
}

}  // namespace weft::test
