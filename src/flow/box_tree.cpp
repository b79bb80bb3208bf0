#include "flow/box_tree.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/parallel.h"

namespace weft::flow {
namespace {

constexpr std::size_t group_size = 8;
constexpr int bits_an_axis = 11;

/// Puts two zeros between the bits.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0xff0000ff;
  bits = (bits | bits << 8) & 0xf00f00f00f;
  bits = (bits | bits << 4) & 0xc30c30c30c3;
  return (bits | bits << 2) & 0x249249249249;
}

std::vector<std::uint32_t> z_order(const std::vector<BoxTree::Box>& boxes) {
  constexpr int index_bits = 64 - 3 * bits_an_axis;
  constexpr float last = (1 << bits_an_axis) - 1;
  BoxTree::Box all;
  for (const BoxTree::Box& box : boxes) all.include(box);
  const Vec3f extent = all.high - all.low;
  const float scale = last / std::max({extent.x, extent.y, extent.z});
  std::vector<std::uint64_t> keys(boxes.size()), sorted(boxes.size());
  parallel_for(std::ssize(boxes), 1 << 14, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      const Vec3f at = ((boxes[i].low + boxes[i].high) * 0.5F - all.low) * scale;
      keys[i] = i;
      for (int axis = 0; axis < 3; ++axis)
        if (at[axis] > 0)  // and not the NaN of an empty box
          keys[i] |= spread(static_cast<int>(std::min(at[axis], last))) << (index_bits + axis);
    }
  });
  // A radix sort: std::sort would take longer than the rest of a domain's making.
  for (int shift = index_bits; shift < 64; shift += bits_an_axis) {
    std::array<std::uint32_t, 1 << bits_an_axis> starts{};
    for (const std::uint64_t key : keys) ++starts[(key >> shift) % starts.size()];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const std::uint64_t key : keys) sorted[starts[(key >> shift) % starts.size()]++] = key;
    keys.swap(sorted);
  }
  std::vector<std::uint32_t> order(keys.size());
  std::ranges::transform(keys, order.begin(),
                         [](std::uint64_t key) { return key % (1U << index_bits); });
  return order;
}

}  // namespace

BoxTree::BoxTree(const std::vector<Box>& boxes) : order_(z_order(boxes)), levels_(1) {
  levels_[0].reserve(boxes.size());
  for (const std::uint32_t index : order_) levels_[0].push_back(boxes[index]);
  while (levels_.back().size() > group_size) {
    const std::vector<Box>& below = levels_.back();
    std::vector<Box> groups((below.size() + group_size - 1) / group_size);
    for (std::size_t i = 0; i < below.size(); ++i) groups[i / group_size].include(below[i]);
    levels_.push_back(std::move(groups));
  }
}

void BoxTree::for_each_around(const Vec3f& point,
                              const std::function<void(std::uint32_t)>& use) const {
  search(levels_.size() - 1, 0, point, use);
}

void BoxTree::search(std::size_t level, std::size_t group, const Vec3f& point,
                     const std::function<void(std::uint32_t)>& use) const {
  const std::vector<Box>& boxes = levels_[level];
  for (std::size_t i = group * group_size; i < std::min((group + 1) * group_size, boxes.size());
       ++i)
    if (boxes[i].holds(point)) level == 0 ? use(order_[i]) : search(level - 1, i, point, use);
}

}  // namespace weft::flow
