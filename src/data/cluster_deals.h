#pragma once

// Ways to give a mesh's clusters to ranks. Each returns the clusters' owners. `shares` are the
// ranks' dues, in any unit; a rank whose share is 0 is given no cost.

#include <span>
#include <vector>

#include "core/vec.h"

namespace weft {

/// One run of clusters a rank, in rank order, so that ties in depth fall as in one process.
[[nodiscard]] std::vector<int> deal_in_order(std::span<const double> costs,
                                             std::span<const double> shares);

/// Ranks above their due give clusters to the least loaded one, until that has its due. All other
/// clusters, and those that cost nothing, stay with their `owners`.
[[nodiscard]] std::vector<int> deal_to_least_loaded(std::span<const double> costs,
                                                    std::span<const double> shares,
                                                    std::vector<int> owners);

/// A box of space for each rank, by a k-d split of the clusters' `centres`.
[[nodiscard]] std::vector<int> deal_by_region(std::span<const double> costs,
                                              std::span<const double> shares,
                                              std::span<const Vec3> centres);

}  // namespace weft
