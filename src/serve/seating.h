#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace weft::serve {

/// Which group of ranks, and so which GPU, draws for which viewer when each group has a whole copy
/// of the data.
class Seating {
 public:
  using Viewer = std::int64_t;
  using Time = std::chrono::steady_clock::time_point;

  explicit Seating(int groups) : groups_(groups) {}

  /// It gets the group that has lately had least to do, or else has fewest viewers.
  void arrive(Viewer viewer, Time now);
  /// A group that is left without viewers takes one from the most crowded.
  void leave(Viewer viewer);
  void count_work(Viewer viewer, Time start, Time end);
  [[nodiscard]] int group_of(Viewer viewer) const { return seats_.at(viewer).group; }

  /// Of the viewers that wait for a frame, the first of each group, if that keeps most groups busy.
  /// Otherwise none, as all groups together then draw each frame sooner.
  [[nodiscard]] std::vector<Viewer> side_by_side(std::span<const Viewer> waiting) const;

 private:
  struct Seat {
    int group;
    Time counted;
    double seconds = 0;  ///< Of drawing, as it had faded by then.

    [[nodiscard]] double load_at(Time now) const;
  };

  int groups_;
  std::map<Viewer, Seat> seats_;
};

}  // namespace weft::serve
