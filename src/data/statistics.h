#pragma once

#include <vector>

#include "data/grid.h"
#include "weft/communicator.h"

namespace weft {

/// Of finite values, with slope and intercept applied.
struct ValueRange {
  double low = infinity;
  double high = -infinity;
  double lowest_positive = infinity;  ///< Where a log scale can start.

  [[nodiscard]] bool empty() const { return !(low <= high); }
  void include(const ValueRange& other) {
    *this = {std::min(low, other.low), std::max(high, other.high),
             std::min(lowest_positive, other.lowest_positive)};
  }
};

/// Collective. Widens each box to take in the same one of all ranks.
void unite(Communicator& ranks, std::span<Bounds> boxes);

/// Collective. The field may lie on the host or the GPU, and may be empty on any rank.
[[nodiscard]] ValueRange value_range(Communicator& ranks, const Field& field, int component);

/// Equal bins from `low` to `high`.
struct Histogram {
  double low = 0;
  double high = 1;
  std::vector<double> counts;
  /// The least value above `low`, and the greatest below `high`.
  double second_lowest = infinity;
  double second_highest = -infinity;
  /// Of the values above `low`: how many equal the next voxel's, and how many differ from it by at
  /// most one stored unit, or by more.
  double repeats = 0, steps = 0, jumps = 0;
};

/// Collective. `field` is a scalar point field over brick.stored_points(), on the host. A large
/// grid is sampled on a lattice of its global indices, so the counts do not depend on the
/// partition.
[[nodiscard]] Histogram histogram(Communicator& ranks, const Brick& brick, const Field& field,
                                  const ValueRange& range, int bins);

/// Collective. Of all values of a float32 scalar field on the host, which are in no order.
[[nodiscard]] Histogram histogram(Communicator& ranks, const Field& field, const ValueRange& range,
                                  int bins);

}  // namespace weft
