#include "flow/box_tree.h"

#include <algorithm>
#include <array>
#include <utility>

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

/// By one digit of their keys, keeping the order of equals.
void sort_by_digit(const Buffer<std::uint64_t>& keys, int shift, Buffer<std::uint64_t>& sorted) {
  constexpr std::size_t digits = 1 << bits_an_axis;
  std::vector<std::array<std::uint32_t, digits>> starts(
      std::min<std::size_t>(keys.size() / boxes_a_task + 1, thread_count()));
  const auto for_each_key = [&](const auto& use) {
    parallel_for(std::ssize(starts), 1, [&](std::size_t part, std::size_t end) {
      for (; part < end; ++part) {
        const std::size_t first = keys.size() * part / starts.size();
        const std::size_t last = keys.size() * (part + 1) / starts.size();
        for (const std::uint64_t key : keys.span().subspan(first, last - first))
          use(key, starts[part][(key >> shift) % digits]++);
      }
    });
  };
  for_each_key([](std::uint64_t, std::uint32_t) {});
  for (std::uint32_t digit = 0, sum = 0; digit < digits; ++digit)
    for (auto& part : starts) sum += std::exchange(part[digit], sum);
  for_each_key([&](std::uint64_t key, std::uint32_t place) { sorted[place] = key; });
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
  // A radix sort: std::sort would take longer than the rest of a domain's making.
  for (int shift = index_bits; shift < 64; shift += bits_an_axis) {
    sort_by_digit(keys, shift, sorted);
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
