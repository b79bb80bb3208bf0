#pragma once

// From measured times to a plan for the cargo of one kind: all surfaces, or all bricks. Each kind
// is balanced alone, since all ranks finish one before any starts the other.

#include <span>
#include <vector>

#include "frame/cargo.h"
#include "frame/effort.h"

namespace weft {

/// Each rank's milliseconds a frame in one pass.
struct PassTimes {
  std::vector<double> drawing;
  std::vector<double> fixed;  ///< Other work, which cannot move.
  int spare_ranks = 0;        ///< The last ones, which take no data.

  [[nodiscard]] double slowest() const;
  /// That of the slowest rank if all drawing could be shared out at will.
  [[nodiscard]] double even() const;
  /// Of so much drawing, for each rank.
  [[nodiscard]] std::vector<double> shares(double work) const;
};

/// PassTimes::slowest() and even(), added up over the passes.
struct FrameTime {
  double slowest = 0, even = 0;

  [[nodiscard]] double excess() const { return even > 0 ? slowest / even : 1; }
};

/// Collective. One for each of this rank's efforts, found without a table of all ranks'.
[[nodiscard]] std::vector<FrameTime> frame_times(Communicator& ranks,
                                                 std::span<const Effort> efforts, int spare_ranks);

struct PassPlan {
  double before = 0, after = 0;  ///< The slowest rank's milliseconds, by the estimates.
  double bytes = 0;              ///< The most that any rank would be given.
  std::vector<bool> moves;       ///< For each cargo.
};

/// Corrects the estimates of weighed cargoes by the times, and has them plan. If the times are of
/// other layers, `by_rank` is false and only their sum counts. No rank gets over `most_bytes`.
[[nodiscard]] PassPlan plan_pass(std::span<Cargo* const> cargoes, PassTimes times, bool by_rank,
                                 double most_bytes);

}  // namespace weft
