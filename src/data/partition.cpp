#include "data/partition.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace weft {
namespace {

int middle_of(int first, int end) { return first + (end - first + 1) / 2; }

Partition::Cut even_cut(const Box& cells, int first, int middle, int end) {
  // On a tie the slowest axis wins: its halves are long runs of a file.
  const Index3 size = cells.size();
  const int axis = size.z >= std::max(size.x, size.y) ? 2 : size.y >= size.x ? 1 : 0;
  const std::int64_t share = (size[axis] * (middle - first) + (end - first) / 2) / (end - first);
  return {axis, cells.low[axis] + share};
}

}  // namespace

Partition::Partition(const Box& cells, int ranks, int spare)
    : Partition(cells, ranks, spare, even_cut) {}

Partition::Partition(const Box& cells, int ranks, int spare, const Cutter& cutter)
    : boxes_(ranks), cuts_(ranks - spare) {
  split(cells, 0, ranks - spare, cutter);
}

void Partition::split(const Box& cells, int first, int end, const Cutter& cutter) {
  if (cells.count() <= 1 || end - first == 1) {
    boxes_[first] = cells;
    return;
  }
  const int middle = middle_of(first, end);
  Cut& cut = cuts_[middle] = cutter(cells, first, middle, end);
  cut.at = std::clamp(cut.at, cells.low[cut.axis] + 1, cells.high[cut.axis] - 1);
  Box below = cells;
  Box above = cells;
  below.high[cut.axis] = above.low[cut.axis] = cut.at;
  split(below, first, middle, cutter);
  split(above, middle, end, cutter);
}

std::vector<int> Partition::front_to_back(const Vec3& eye, double weight) const {
  std::vector<int> order;
  std::vector<std::pair<int, int>> pending{{0, static_cast<int>(cuts_.size())}};
  while (!pending.empty()) {
    int first = 0, end = 0;
    std::tie(first, end) = pending.back();
    pending.pop_back();
    if (end - first == 1) {
      order.push_back(first);
      continue;
    }
    const auto topmost = [&](auto begin) {
      return std::min_element(begin + first + 1, begin + end) - begin;
    };
    const int middle =
        depths_.empty() ? middle_of(first, end) : static_cast<int>(topmost(depths_.begin()));
    std::pair nearer{first, middle};
    std::pair farther{middle, end};
    const Cut& cut = cuts_[middle];
    if (eye[cut.axis] > static_cast<double>(cut.at) * weight) std::swap(nearer, farther);
    pending.push_back(farther);
    pending.push_back(nearer);
  }
  while (order.size() < boxes_.size()) order.push_back(static_cast<int>(order.size()));
  if (!ranks_.empty())
    for (int& place : order) place = ranks_[place];
  return order;
}

}  // namespace weft
