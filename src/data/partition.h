#pragma once

#include <functional>
#include <span>
#include <vector>

#include "data/box.h"

namespace weft {

/// A k-d split of a grid's cells into one box a rank, of nearly equal sizes. With more ranks than
/// cells, some boxes are empty.
class Partition {
 public:
  struct Cut {
    int axis = 0;
    std::int64_t at = 0;
  };
  /// Cuts two or more cells: ranks [first, middle) get those below, and [middle, end) the rest.
  using Cutter = std::function<Cut(const Box& cells, int first, int middle, int end)>;

  /// The last `spare` ranks get no cells.
  Partition(const Box& cells, int ranks, int spare = 0);
  /// The same with the caller's cuts.
  Partition(const Box& cells, int ranks, int spare, const Cutter& cutter);
  /// As near as a k-d split comes to the cells that each rank has `held`, which may be none.
  Partition(const Box& cells, std::span<const Box> held);

  [[nodiscard]] const Box& cells_of(int rank) const { return boxes_[rank]; }
  [[nodiscard]] std::span<const Box> boxes() const { return boxes_; }

  /// The ranks from front to back for an eye at `eye / weight`, in index space. A weight of 0 puts
  /// the eye infinitely far away in the direction `eye`.
  [[nodiscard]] std::vector<int> front_to_back(const Vec3& eye, double weight) const;

 private:
  void split(const Box& cells, int first, int end, const Cutter& cutter);

  std::vector<Box> boxes_;
  std::vector<Cut> cuts_;  // by the first rank above the cut, for all but the spare ranks
  // Only if it follows what the ranks hold: the ranks in the tree's order, and each cut's depth.
  std::vector<int> ranks_, depths_;
};

}  // namespace weft
