#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "weft/frame.h"

namespace weft::composite {

/// The ranks from front to back. Unless a list of them is given, nothing here grows with their
/// count.
class RankOrder {
 public:
  /// Throws a UsageError if the frame's order is none, as far as rank `me` can tell.
  void set(const Frame& frame, int me, int ranks);

  [[nodiscard]] int rank_at(int place) const;
  [[nodiscard]] int place_of(int rank) const;
  /// To compare it with another rank's. A rule is only sampled.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  int ranks_ = 0;
  OrderRule rule_;
  std::vector<int> listed_, places_;  ///< Empty for the order by rank, or a rule.
};

}  // namespace weft::composite
