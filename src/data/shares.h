#pragma once

// The arithmetic of sharing work out.

#include <span>
#include <vector>

namespace weft {

/// Costs along a line, each spread evenly over one unit of it.
class Profile {
 public:
  explicit Profile(std::span<const double> costs);

  [[nodiscard]] double total() const { return sums_.back(); }
  [[nodiscard]] double sum_before(double place) const;
  /// The first place with so much before it.
  [[nodiscard]] double place_of(double sum) const;
  /// The unit in which that place lies. It has a cost, if any has.
  [[nodiscard]] int unit_of(double sum) const;

 private:
  std::vector<double> sums_;
};

/// How much of `work` each rank should get, on top of what it has `fixed`, for the busiest to have
/// the least. A rank whose fixed work is infinite gets none.
[[nodiscard]] std::vector<double> shares_of(double work, std::span<const double> fixed);

/// How far to correct an estimate, given a measured time over the estimated one. A small
/// difference is partly noise.
[[nodiscard]] double believed(double ratio);

}  // namespace weft
