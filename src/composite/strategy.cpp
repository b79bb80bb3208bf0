#include "composite/strategy.h"

#include <algorithm>
#include <span>

namespace weft::composite {
namespace {

/// Below this, a message costs its latency rather than its bytes.
constexpr std::int64_t small_message = 16 << 10;

}  // namespace

void Strategy::add_participant(bool with_the_last) {
  if (starts_.empty()) starts_.push_back(0);
  if (!with_the_last) starts_.push_back(start_of(groups_++));
  ++starts_.back();
  largest_ = std::max(largest_, starts_.back() - start_of(groups_ - 1));
}

void Strategy::choose(const Algorithm* named, const Freight& freight, std::optional<int> owner,
                      const Rates& rates) {
  lanes_ = static_cast<int>(std::clamp<double>(freight.bytes / small_message, 1, largest_));
  from_the_back_ = owner && group_of(*owner) == groups_ - 1;
  to_first_ = owner && numbered(group_of(*owner)) == 0;
  between_ =
      named ? named : &cheapest_algorithm(lane_of(freight), to_first_, of_a_lane(rates), scratch_);
}

Cost Strategy::cost(const Freight& freight, const Rates& rates) {
  Cost cost = cost_of(*between_, lane_of(freight), to_first_, of_a_lane(rates), scratch_);
  // The members of a group read each other's pixels where they lie.
  const double layer = freight.rows * freight.bytes_of_row({0, 1});
  cost.exchange +=
      Stint{2.0 * (largest_ - 1), 0, 0, (largest_ - 1) * layer / lanes_}.seconds(rates);
  // One rank takes in all lanes.
  cost.gather *= lanes_;
  return cost;
}

Freight Strategy::lane_of(Freight freight) const {
  return {groups_,
          std::max(freight.rows / lanes_, 1),
          freight.bytes / lanes_,
          freight.gathered_bytes / lanes_,
          freight.spread,
          largest_ > 1 ? 1 : freight.per_node};
}

Rates Strategy::of_a_lane(Rates rates) const {
  rates.bandwidth /= lanes_;
  return rates;
}

Layers Strategy::participants_of(Layers numbers) const {
  if (from_the_back_) numbers = {groups_ - numbers.end, groups_ - numbers.begin};
  return {start_of(numbers.begin), start_of(numbers.end)};
}

int Strategy::group_of(int participant) const {
  if (starts_.empty()) return participant;
  return static_cast<int>(std::ranges::upper_bound(starts_, participant) - starts_.begin()) - 1;
}

int Strategy::worker(int group, int lane) const {
  const std::int64_t members = start_of(group + 1) - start_of(group);
  return start_of(group) + static_cast<int>(lane * members / lanes_);
}

Region Strategy::in_lane(Region region, int lane) const {
  return {(lane * Region::whole + region.begin) / lanes_,
          (lane * Region::whole + region.end) / lanes_};
}

std::pair<int, Region> Strategy::result_at(std::int64_t at) const {
  const std::int64_t stretched = (at + 1) * lanes_ - 1;
  const auto lane = static_cast<int>(stretched / Region::whole);
  const int number = between_->holder(groups_, stretched % Region::whole);
  return {worker(numbered(number), lane), in_lane(between_->result(groups_, number), lane)};
}

void Strategy::plan_within(int me, int lane, Schedule& schedule) const {
  const int group = group_of(me);
  const Region region = in_lane({0, Region::whole}, lane);
  if (const int owner = worker(group, lane); owner != me)
    return schedule.push_back({0, Transfer::Direction::send, owner, region, {me, me + 1}, {}});
  const auto take = [&](int peer, Layers onto) {
    schedule.push_back({0, Transfer::Direction::receive, peer, region, {peer, peer + 1}, onto});
  };
  for (int peer = me - 1; peer >= start_of(group); --peer) take(peer, {peer + 1, me + 1});
  for (int peer = me + 1; peer < start_of(group + 1); ++peer) take(peer, {start_of(group), peer});
}

void Strategy::plan(int me, Schedule& schedule) const {
  const int group = group_of(me);
  for (int lane = 0; lane < lanes_; ++lane) {
    plan_within(me, lane, schedule);
    if (worker(group, lane) != me) continue;
    const std::size_t first = schedule.size();
    between_->plan(groups_, numbered(group), schedule);
    for (Transfer& transfer : std::span(schedule).subspan(first)) {
      ++transfer.round;
      transfer.peer = worker(numbered(transfer.peer), lane);
      transfer.region = in_lane(transfer.region, lane);
      transfer.layers = participants_of(transfer.layers);
      transfer.onto = participants_of(transfer.onto);
    }
  }
}

}  // namespace weft::composite
