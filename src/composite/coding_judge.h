#pragma once

#include <array>

#include "weft/compositor.h"

namespace weft::composite {

/// Decides frame by frame whether one rank codes its messages, by trying both ways now and then.
/// All ranks count frames alike, so their trials coincide.
class CodingJudge {
 public:
  explicit CodingJudge(Choice choice) : choice_(choice) {}

  [[nodiscard]] bool codes() const;
  void end_frame(const CompositeStatistics& frame);

 private:
  Choice choice_;
  int place_in_cycle_ = 0;
  /// Milliseconds for a packed byte, uncoded and coded. 0 if not known.
  std::array<double, 2> costs_{};
};

}  // namespace weft::composite
