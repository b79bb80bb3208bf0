#pragma once

#include <functional>
#include <span>
#include <vector>

#include "data/partition.h"

namespace weft {

/// A box of a grid's cells in coarse tiles, each with a cost that is spread evenly over it.
class CostGrid {
 public:
  /// The box is not empty.
  explicit CostGrid(const Box& cells);

  [[nodiscard]] std::size_t size() const { return tiles_.count(); }
  [[nodiscard]] Box cells_of(std::size_t tile) const;

  /// Calls `use(tile, share)` for each tile that has a share of its cells in `box`.
  void for_each_in(const Box& box, const std::function<void(std::size_t, double)>& use) const;
  [[nodiscard]] double sum(std::span<const double> costs, const Box& box) const;

  /// Gives each rank, but for the `spare` last ones, a box with its share of the costs. It cuts
  /// across the axis along which they spread most, if a cell is `cell_size` large.
  [[nodiscard]] Partition partition(std::span<const double> costs, std::span<const double> shares,
                                    int spare, const Vec3& cell_size) const;

 private:
  [[nodiscard]] Partition::Cut cut(std::span<const double> costs, const Box& box, double fraction,
                                   const Vec3& cell_size) const;
  [[nodiscard]] Index3 place_of(std::size_t tile) const;

  Box cells_;
  Index3 side_;
  Box tiles_;
};

}  // namespace weft
