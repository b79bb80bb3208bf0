#include "composite/strategy.h"

#include <algorithm>
#include <span>

namespace weft::composite {
namespace {

/// Below this, a message costs its latency rather than its bytes.
constexpr std::int64_t small_message = 16 << 10;

}  // namespace

void Strategy::add_participant(bool with_the_last) {
  if (!with_the_last) starts_.push_back(starts_.back());
  ++starts_.back();
}

void Strategy::choose(const Algorithm& algorithm, std::int64_t bytes, std::optional<int> owner) {
  int largest = 1;
  for (int group = 0; group < groups(); ++group)
    largest = std::max(largest, starts_[group + 1] - starts_[group]);
  lanes_ = static_cast<int>(std::clamp<std::int64_t>(bytes / small_message, 1, largest));
  between_ = &algorithm;
  from_the_back_ = owner && group_of(*owner) == groups() - 1;
  if (between_ != &algorithms().front()) return;
  // A tree has the fewest messages, and with two groups the fewest bytes if nothing is gathered.
  if (bytes < 2 * small_message || (groups() == 2 && owner))
    between_ = &algorithm_named("binary-tree");
}

Layers Strategy::participants_of(Layers numbers) const {
  if (from_the_back_) numbers = {groups() - numbers.end, groups() - numbers.begin};
  return {starts_[numbers.begin], starts_[numbers.end]};
}

int Strategy::group_of(int participant) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, participant) - starts_.begin()) - 1;
}

int Strategy::worker(int group, int lane) const {
  const std::int64_t members = starts_[group + 1] - starts_[group];
  return starts_[group] + static_cast<int>(lane * members / lanes_);
}

Region Strategy::in_lane(Region region, int lane) const {
  return {(lane * Region::whole + region.begin) / lanes_,
          (lane * Region::whole + region.end) / lanes_};
}

void Strategy::plan_within(int me, int lane, Schedule& schedule) const {
  const int group = group_of(me);
  const Region region = in_lane({0, Region::whole}, lane);
  if (const int owner = worker(group, lane); owner != me)
    return schedule.push_back({0, Transfer::Direction::send, owner, region, {me, me + 1}, {}});
  const auto take = [&](int peer, Layers onto) {
    schedule.push_back({0, Transfer::Direction::receive, peer, region, {peer, peer + 1}, onto});
  };
  for (int peer = me - 1; peer >= starts_[group]; --peer) take(peer, {peer + 1, me + 1});
  for (int peer = me + 1; peer < starts_[group + 1]; ++peer) take(peer, {starts_[group], peer});
}

void Strategy::plan(int me, Schedule& schedule) const {
  const int group = group_of(me);
  for (int lane = 0; lane < lanes_; ++lane) {
    plan_within(me, lane, schedule);
    if (worker(group, lane) != me) continue;
    const std::size_t first = schedule.size();
    between_->plan(groups(), numbered(group), schedule);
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
