#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "composite/cost.h"

namespace weft::composite {

/// A schedule on two levels. Participants that follow one another on a node form a group. The image
/// is cut into lanes; each lane is first merged by one member of every group, and those members
/// then run an Algorithm on it. With groups of one, that leaves just the Algorithm.
class Strategy {
 public:
  /// Starts again, with so many participants in groups of one.
  void reset(int participants) {
    starts_.clear();
    groups_ = participants;
    largest_ = 1;
  }
  /// After reset(0).
  void add_participant(bool with_the_last);
  [[nodiscard]] int participants() const { return start_of(groups_); }

  /// Without a `named` algorithm, it takes the cheapest. `owner` is the participant who gets the
  /// whole result, if one does.
  void choose(const Algorithm* named, const Freight& freight, std::optional<int> owner,
              const Rates& rates = {});
  [[nodiscard]] const Algorithm& algorithm() const { return *between_; }
  /// Of the whole, where no two nodes share a link.
  [[nodiscard]] Cost cost(const Freight& freight, const Rates& rates);

  /// Appends the transfers of participant `me`. Those of any one region come by round.
  void plan(int me, Schedule& schedule) const;

  /// Calls `visit(region)` where `me` holds all layers after the last round.
  template <class Visit>
  void for_results(int me, const Visit& visit) const {
    const int group = group_of(me);
    const Region region = between_->result(groups_, numbered(group));
    for (int lane = 0; lane < lanes_ && !region.empty(); ++lane)
      if (worker(group, lane) == me) visit(in_lane(region, lane));
  }

  /// Whose result holds the place `at`, and where that result lies.
  [[nodiscard]] std::pair<int, Region> result_at(std::int64_t at) const;

 private:
  [[nodiscard]] int start_of(int group) const { return starts_.empty() ? group : starts_[group]; }
  /// From the algorithm's numbers to those of the groups, and back.
  [[nodiscard]] int numbered(int group) const {
    return from_the_back_ ? groups_ - 1 - group : group;
  }
  [[nodiscard]] Layers participants_of(Layers numbers) const;
  [[nodiscard]] Freight lane_of(Freight freight) const;
  [[nodiscard]] Rates of_a_lane(Rates rates) const;
  [[nodiscard]] int group_of(int participant) const;
  [[nodiscard]] int worker(int group, int lane) const;
  [[nodiscard]] Region in_lane(Region region, int lane) const;
  void plan_within(int me, int lane, Schedule& schedule) const;

  int groups_ = 0;
  std::vector<int> starts_;  ///< Of each group, and the end of the last; empty for groups of one.
  int largest_ = 1;          ///< Of the groups.
  int lanes_ = 1;
  const Algorithm* between_ = nullptr;
  bool from_the_back_ = false;
  bool to_first_ = false;
  Schedule scratch_;
};

}  // namespace weft::composite
