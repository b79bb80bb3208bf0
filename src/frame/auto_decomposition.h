#pragma once

// "auto" starts sort-last, which holds the data once. From what its first frames took, in time and
// in memory, it then decides whether groups with copies of the data should draw the others in turn.

#include <cstddef>

#include "frame/session.h"

namespace weft {

/// What drawing sort-last has cost.
struct SortLastCosts {
  int ranks = 1;
  double start_ms = 0;    ///< Until the first picture, loading included.
  double frame_ms = 0;    ///< Of drawing a later one.
  double busy_ms = 0;     ///< The part of that which the mean rank spent on its own data.
  double all_bytes = 0;   ///< The most memory that each rank has added, summed.
  double free_bytes = 0;  ///< The least that any rank could still take.

  [[nodiscard]] double lost_ms() const { return frame_ms - busy_ms; }
};

/// The most groups whose copies fit and pay for `frames` more frames; 1 if none do.
[[nodiscard]] int groups_worth_having(const SortLastCosts& costs, std::size_t frames);

/// Whether "auto" is asked for, and copies would show the same and need no more than memory and
/// time.
[[nodiscard]] bool may_copy_data(const Session& session, const Scene& scene);

/// Makes costs of this rank's own times, and of memory: the process had `resident_bytes` before the
/// session began. Collective.
[[nodiscard]] SortLastCosts costs_of(const Session& session, double start_ms, double frame_ms,
                                     double busy_ms, double resident_bytes);

/// For a renderer in which so many groups take turns, on the session's device.
[[nodiscard]] Options taking_turns(const Session& session, int groups);

}  // namespace weft
