#pragma once

#include "weft/compositor.h"

namespace weft::composite {

/// Decides frame by frame whether one rank codes its messages.
///
/// Now and then it sends frames uncoded, to see what a byte costs on the link, and then one coded,
/// to see what coding costs and saves. All ranks count frames alike, so their trials coincide.
class CodingJudge {
 public:
  explicit CodingJudge(Choice choice) : choice_(choice) {}

  [[nodiscard]] bool codes() const;

  void note_coding(std::size_t plain_bytes, double ms);
  void end_frame(const CompositeStatistics& frame);

 private:
  [[nodiscard]] int place_in_cycle() const;

  Choice choice_;
  std::int64_t frames_ = 0;
  // All in milliseconds for each byte that would be sent uncoded.
  double link_ = 0;
  double coding_ = 0;
  double saved_share_ = 0;

  double plain_bytes_ = 0;
  double coding_ms_ = 0;
};

}  // namespace weft::composite
