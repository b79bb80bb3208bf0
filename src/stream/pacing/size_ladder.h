#pragma once

#include <array>
#include <vector>

#include "weft/rect.h"

namespace weft::stream {

/// Chooses the size of frames in motion, from a few steps. A change costs a key frame and shows, so
/// it takes a clear reason.
class SizeLadder {
 public:
  /// The size for the next frame, which will have `bits` to spend.
  [[nodiscard]] Extent choose(Extent wanted, double bits);

  /// The slowest stage of a frame took this long.
  void took(Extent size, double seconds);

 private:
  static constexpr std::array scales{1.0, 0.75, 0.5, 0.375, 0.25, 0.1875};

  /// What was seen on going down to a step.
  struct Descent {
    double seconds_above = 0;  ///< 0 if it was never taken.
    double seconds_here = 0;   ///< 0 until it is known.
  };

  [[nodiscard]] Extent size_at(int step) const;
  [[nodiscard]] bool has_step(int step) const;
  [[nodiscard]] double gain_of(int step, double seconds) const;
  void judge(double seconds);
  void move(int steps);

  Extent wanted_;
  double bits_ = 0;
  int step_ = 0;
  std::vector<double> times_;  ///< Since the last judgement.
  std::array<Descent, scales.size()> descents_;
  int judgements_ = 0;  ///< On this step.
  int patience_ = 1;    ///< Judgements before a climb. It grows when climbs fail.
  bool climbed_ = false;
};

}  // namespace weft::stream
