#include "flow/box_tree.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace weft::test {

TEST(BoxTree, FindsTheBoxesThatASearchOfAllFinds) {
  using Box = flow::BoxTree::Box;
  std::mt19937 random(6);
  std::uniform_real_distribution<float> unit(0, 1);
  const auto anywhere = [&] { return Vec3f{unit(random), unit(random), unit(random)}; };
  // The last is sorted by several threads.
  for (const std::size_t count : {1, 8, 9, 65, 40'001}) {
    std::vector<Box> boxes(count);
    for (Box& box : boxes) {
      box.low = anywhere();
      box.high = box.low + anywhere() * 0.1F;
    }
    const flow::BoxTree tree(Buffer<Box>(Device::scalar, boxes));
    for (int trial = 0; trial < 50; ++trial) {
      const Vec3f point = trial % 2 == 0 ? boxes[random() % count].high : anywhere();
      std::vector<std::uint32_t> expected, found;
      for (std::uint32_t i = 0; i < count; ++i)
        if (boxes[i].holds(point)) expected.push_back(i);
      tree.for_each_around(point, [&](std::uint32_t i) { found.push_back(i); });
      std::ranges::sort(found);
      ASSERT_EQ(found, expected) << count << " boxes";
    }
  }
}

}  // namespace weft::test
