#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "data/box.h"

namespace weft {

/// A k-d split of a grid's cells into one box a rank, of nearly equal sizes. With more ranks than
/// cells, some boxes are empty. Copies are cheap.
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

  [[nodiscard]] const Box& cells_of(int rank) const { return tree_->boxes[rank]; }
  [[nodiscard]] std::span<const Box> boxes() const { return tree_->boxes; }

  /// The ranks from front to back, each found by one walk down the cuts.
  class Order {
   public:
    /// The eye is at `eye / weight`, in index space. A weight of 0 puts it infinitely far away in
    /// the direction `eye`.
    Order(const Partition& partition, const Vec3& eye, double weight)
        : partition_(partition), eye_(eye), weight_(weight) {}

    [[nodiscard]] int rank_at(int place) const;
    [[nodiscard]] int place_of(int rank) const;
    [[nodiscard]] std::vector<int> listed() const;

   private:
    struct Leaf {
      int number, place;
    };
    [[nodiscard]] Leaf find(int Leaf::*key, int value) const;

    const Partition& partition_;
    Vec3 eye_;
    double weight_;
  };

 private:
  /// Its leaves are numbered from the lowest to the highest.
  struct Tree {
    std::vector<Box> boxes;
    std::vector<Cut> cuts;  ///< By the first leaf above the cut, for all but the spare ranks.
    // Only if it follows what the ranks hold:
    std::vector<int> ranks, leaves;  ///< Of each leaf, and of each rank.
    /// The next cut below and above each. The first of all is above number 0.
    std::vector<std::array<int, 2>> next_cuts;
  };

  void split(const Box& cells, int first, int end, const Cutter& cutter);

  std::shared_ptr<Tree> tree_ = std::make_shared<Tree>();  // constant once it is built
};

}  // namespace weft
