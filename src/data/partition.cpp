#include "data/partition.h"

#include <algorithm>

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

Partition::Partition(const Box& cells, int ranks, int spare, const Cutter& cutter) {
  tree_->boxes.resize(ranks);
  tree_->cuts.resize(ranks - spare);
  split(cells, 0, ranks - spare, cutter);
}

void Partition::split(const Box& cells, int first, int end, const Cutter& cutter) {
  if (cells.count() <= 1 || end - first == 1) {
    tree_->boxes[first] = cells;
    return;
  }
  const int middle = middle_of(first, end);
  Cut& cut = tree_->cuts[middle] = cutter(cells, first, middle, end);
  cut.at = std::clamp(cut.at, cells.low[cut.axis] + 1, cells.high[cut.axis] - 1);
  Box below = cells;
  Box above = cells;
  below.high[cut.axis] = above.low[cut.axis] = cut.at;
  split(below, first, middle, cutter);
  split(above, middle, end, cutter);
}

Partition::Order::Leaf Partition::Order::find(int Leaf::*key, int value) const {
  const Tree& tree = *partition_.tree_;
  auto count = static_cast<int>(tree.cuts.size());
  if (value >= count) return {value, value};
  Leaf first{0, 0};  // the lowest number and the nearest place among those that are left
  for (int middle = 0, side = 1; count > 1;) {
    middle = tree.next_cuts.empty() ? middle_of(first.number, first.number + count)
                                    : tree.next_cuts[middle][side];
    const std::array counts{middle - first.number, first.number + count - middle};
    std::array halves{first, Leaf{middle, first.place}};
    const Cut& cut = tree.cuts[middle];
    const int nearer = eye_[cut.axis] > static_cast<double>(cut.at) * weight_ ? 1 : 0;
    halves[1 - nearer].place += counts[nearer];
    side = value >= halves[1].*key && value < halves[1].*key + counts[1] ? 1 : 0;
    first = halves[side];
    count = counts[side];
  }
  return first;
}

int Partition::Order::rank_at(int place) const {
  const std::vector<int>& ranks = partition_.tree_->ranks;
  const int leaf = find(&Leaf::place, place).number;
  return ranks.empty() ? leaf : ranks[leaf];
}

int Partition::Order::place_of(int rank) const {
  const std::vector<int>& leaves = partition_.tree_->leaves;
  return find(&Leaf::number, leaves.empty() ? rank : leaves[rank]).place;
}

std::vector<int> Partition::Order::listed() const {
  std::vector<int> ranks(partition_.boxes().size());
  for (int place = 0; int& rank : ranks) rank = rank_at(place++);
  return ranks;
}

}  // namespace weft
