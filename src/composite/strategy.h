#pragma once

#include <optional>
#include <vector>

#include "composite/schedule.h"

namespace weft::composite {

/// A schedule on two levels. Participants that follow one another on a node form a group. The image
/// is cut into lanes; each lane is first merged by one member of every group, and those members
/// then run an Algorithm on it. With groups of one, that leaves just the Algorithm.
class Strategy {
 public:
  /// Starts again, without participants.
  void clear() { starts_.assign(1, 0); }
  void add_participant(bool with_the_last);

  /// `bytes` is about what one participant would have to send to give its image away.
  /// `owner` is the participant who gets the whole result, if one does.
  void choose(const Algorithm& algorithm, std::int64_t bytes, std::optional<int> owner);

  /// Appends the transfers of participant `me`. Those of any one region come by round.
  void plan(int me, Schedule& schedule) const;

  /// Calls `visit(region)` where `me` holds all layers after the last round.
  template <class Visit>
  void for_results(int me, const Visit& visit) const {
    const int group = group_of(me);
    const Region region = between_->result(groups(), numbered(group));
    for (int lane = 0; lane < lanes_ && !region.empty(); ++lane)
      if (worker(group, lane) == me) visit(in_lane(region, lane));
  }

 private:
  [[nodiscard]] int groups() const { return static_cast<int>(starts_.size()) - 1; }
  /// From the algorithm's numbers to those of the groups, and back.
  [[nodiscard]] int numbered(int group) const {
    return from_the_back_ ? groups() - 1 - group : group;
  }
  [[nodiscard]] Layers participants_of(Layers numbers) const;
  [[nodiscard]] int group_of(int participant) const;
  [[nodiscard]] int worker(int group, int lane) const;
  [[nodiscard]] Region in_lane(Region region, int lane) const;
  void plan_within(int me, int lane, Schedule& schedule) const;

  std::vector<int> starts_{0};  ///< Of each group, and the end of the last.
  int lanes_ = 1;
  const Algorithm* between_ = nullptr;
  bool from_the_back_ = false;
};

}  // namespace weft::composite
