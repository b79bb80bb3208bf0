#pragma once

// The ranks are split into groups. Each holds a whole copy of the data and is sort-last inside.

#include <cstdint>
#include <functional>

#include "frame/session.h"

namespace weft {

/// In the order of decomposition_names().
enum class Decomposition {
  automatic,
  sort_last,
  sort_first,
  sort_middle,
  time,
  pixel,
  hybrid,
  stereo
};

/// Throws if the options name none.
[[nodiscard]] Decomposition decomposition_of(const Options& options);

/// Runs of consecutive ranks, whose lengths differ by one at most.
struct Grouping {
  int ranks = 1;
  int groups = 1;

  /// The rank that has a group's pixels.
  [[nodiscard]] int leader_of(int group) const {
    return static_cast<int>((std::int64_t{group} * ranks + groups - 1) / groups);
  }
  [[nodiscard]] int group_of(int rank) const {
    return static_cast<int>(std::int64_t{rank} * groups / ranks);
  }
};

/// What the options ask of so many ranks. Throws if they contradict each other.
[[nodiscard]] Grouping grouping_for(const Options& options, int ranks);
[[nodiscard]] inline Grouping grouping_of(const Session& session) {
  return {session.all_ranks().size(), session.groups};
}
[[nodiscard]] inline int own_group(const Session& session) {
  return grouping_of(session).group_of(session.all_ranks().rank());
}

/// Runs work whose collectives are those of this rank's group. A failure is thrown on all of the
/// group, and reaches the other groups at the next collective of all ranks.
void in_group(const Session& session, const std::function<void()>& work);

/// The same, but it begins and ends on all ranks together, and a failure is thrown on all.
void in_all_groups(const Session& session, const std::function<void()>& work);

}  // namespace weft
