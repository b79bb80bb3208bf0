#pragma once

#include <vector>

namespace weft {

/// Deals whole pictures to groups of ranks, more to those that have been faster. A group is slower
/// if it has fewer ranks, a slower or busier processor, or the film to encode.
class Turns {
 public:
  explicit Turns(int groups) : paces_(groups, 1), sums_(groups), counts_(groups) {}

  /// How many pictures to deal at once: one a group, or up to four if that evens their times out.
  [[nodiscard]] int length() const { return length_; }
  /// The group for each of so many pictures. The first go to one group each.
  [[nodiscard]] std::vector<int> deal(int pictures) const;

  /// A group took so long, in any unit, for one of this turn's pictures.
  void note(int group, double time);
  void end_turn();

 private:
  std::vector<double> paces_;  // time a picture, relative to each other
  std::vector<double> sums_;   // of this turn
  std::vector<int> counts_;
  int length_ = static_cast<int>(paces_.size());
};

}  // namespace weft
