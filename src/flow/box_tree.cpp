#include "flow/box_tree.h"

#include <algorithm>
#include <utility>

#include "core/buckets.h"
#include "core/parallel.h"

namespace weft::flow {
namespace {

constexpr std::size_t group_size = 8;
constexpr int bits_an_axis = 11;
constexpr std::int64_t boxes_a_task = 1 << 14;

/// Puts two zeros between the bits.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0xff0000ff;
  bits = (bits | bits << 8) & 0xf00f00f00f;
  bits = (bits | bits << 4) & 0xc30c30c30c3;
  return (bits | bits << 2) & 0x249249249249;
}

Buffer<std::uint32_t> z_order(std::span<const BoxTree::Box> boxes) {
  constexpr int index_bits = 64 - 3 * bits_an_axis;
  constexpr float last = (1 << bits_an_axis) - 1;
  BoxTree::Box all;
  for (const BoxTree::Box& box : boxes) all.include(box);
  const Vec3f extent = all.high - all.low;
  const float scale = last / std::max({extent.x, extent.y, extent.z});
  Buffer<std::uint64_t> keys(boxes.size()), sorted(boxes.size());
  parallel_for(std::ssize(boxes), boxes_a_task, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      const Vec3f at = ((boxes[i].low + boxes[i].high) * 0.5F - all.low) * scale;
      keys[i] = i;
      for (int axis = 0; axis < 3; ++axis)
        if (at[axis] > 0)  // and not the NaN of an empty box
          keys[i] |= spread(static_cast<int>(std::min(at[axis], last))) << (index_bits + axis);
    }
  });
  constexpr std::size_t digits = 1 << bits_an_axis;
  // A radix sort: std::sort would take longer than the rest of a domain's making.
  for (int shift = index_bits; shift < 64; shift += bits_an_axis) {
    deal_into_buckets(
        keys.size(), digits, [&](std::size_t i) { return (keys[i] >> shift) % digits; },
        [&](std::size_t i, std::uint32_t place) { sorted[place] = keys[i]; });
    std::swap(keys, sorted);
  }
  Buffer<std::uint32_t> order(keys.size());
  std::ranges::transform(keys.span(), order.data(),
                         [](std::uint64_t key) { return key % (1U << index_bits); });
  return order;
}

}  // namespace

BoxTree::BoxTree(Buffer<Box> boxes) : boxes_(std::move(boxes)), order_(z_order(boxes_.span())) {
  for (std::size_t below = 0; size_of(below) > group_size; ++below) {
    Buffer<Box> groups((size_of(below) + group_size - 1) / group_size);
    parallel_for(std::ssize(groups), boxes_a_task / group_size,
                 [&](std::size_t group, std::size_t end) {
                   for (; group < end; ++group) {
                     Box all;
                     for (auto i = group * group_size;
                          i < std::min((group + 1) * group_size, size_of(below)); ++i)
                       all.include(box_at(below, i));
                     groups[group] = all;
                   }
                 });
    levels_.push_back(std::move(groups));
  }
}

void BoxTree::for_each_around(const Vec3f& point,
                              const std::function<void(std::uint32_t)>& use) const {
  search(levels_.size(), 0, point, use);
}

void BoxTree::search(std::size_t level, std::size_t group, const Vec3f& point,
                     const std::function<void(std::uint32_t)>& use) const {
  for (std::size_t i = group * group_size; i < std::min((group + 1) * group_size, size_of(level));
       ++i)
    if (box_at(level, i).holds(point))
      level == 0 ? use(order_[i]) : search(level - 1, i, point, use);
}

}  // namespace weft::flow
