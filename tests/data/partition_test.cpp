#include "data/partition.h"

#include <algorithm>
#include <random>

#include "support/support.h"

namespace weft::test {
namespace {

/// Whether all rays from the eye that pass through both boxes meet `a` first.
bool may_come_before(const Box& a, const Box& b, const Vec3& eye) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_beyond = [&](std::int64_t plane) { return eye[axis] > 1.0 * plane; };
    if (a.high[axis] <= b.low[axis] && !is_beyond(b.low[axis])) return true;
    if (b.high[axis] <= a.low[axis] && is_beyond(b.high[axis])) return true;
  }
  return a.empty() || b.empty();
}

TEST(Partitions, OrderTheirRanksFromFrontToBack) {
  const Box whole{{0, 0, 0}, {13, 9, 7}};
  std::mt19937 random(5);
  for (const int ranks : {1, 2, 7, 40}) {
    const Partition even(whole, ranks, ranks / 6);
    std::vector<Box> held(even.boxes().begin(), even.boxes().end());
    std::ranges::shuffle(held, random);
    for (const Partition& partition : {even, Partition(whole, held)})
      for (int trial = 0; trial < 10; ++trial) {
        const auto coordinate = [&] { return std::uniform_real_distribution(-5.0, 15.0)(random); };
        const Vec3 eye{coordinate(), coordinate(), coordinate()};
        const Partition::Order order(partition, eye, 1);
        const std::vector<int> listed = order.listed();
        for (int place = 0; place < ranks; ++place) {
          ASSERT_EQ(order.place_of(listed[place]), place);
          for (int later = place + 1; later < ranks; ++later)
            ASSERT_TRUE(may_come_before(partition.cells_of(listed[place]),
                                        partition.cells_of(listed[later]), eye));
        }
      }
  }
}

}  // namespace
}  // namespace weft::test
