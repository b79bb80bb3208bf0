#include "serve/seating.h"

#include <algorithm>
#include <cmath>

namespace weft::serve {
namespace {

constexpr double seconds_to_fade = 10;
/// The load of a viewer at rest, who may move at any time: a twentieth of a busy one's.
constexpr double load_at_rest = seconds_to_fade / 20;

double seconds_between(Seating::Time start, Seating::Time end) {
  return std::chrono::duration<double>(end - start).count();
}

}  // namespace

double Seating::Seat::load_at(Time now) const {
  return seconds * std::exp(-seconds_between(counted, now) / seconds_to_fade);
}

void Seating::arrive(Viewer viewer, Time now) {
  std::vector<double> loads(groups_);
  for (const auto& [other, seat] : seats_) loads[seat.group] += load_at_rest + seat.load_at(now);
  seats_[viewer] = {static_cast<int>(std::ranges::min_element(loads) - loads.begin()), now};
}

void Seating::leave(Viewer viewer) {
  const int group = group_of(viewer);
  seats_.erase(viewer);
  std::vector<int> viewers(groups_);
  for (const auto& [other, seat] : seats_) ++viewers[seat.group];
  const auto crowded = std::ranges::max_element(viewers);
  if (viewers[group] > 0 || *crowded < 2) return;
  std::find_if(seats_.rbegin(), seats_.rend(), [&](const auto& entry) {
    return entry.second.group == crowded - viewers.begin();
  })->second.group = group;
}

void Seating::count_work(Viewer viewer, Time start, Time end) {
  Seat& seat = seats_.at(viewer);
  seat.seconds = seat.load_at(end) + seconds_between(start, end);
  seat.counted = end;
}

std::vector<Seating::Viewer> Seating::side_by_side(std::span<const Viewer> waiting) const {
  std::vector<Viewer> chosen;
  for (const Viewer viewer : waiting)
    if (std::ranges::none_of(chosen,
                             [&](Viewer other) { return group_of(other) == group_of(viewer); }))
      chosen.push_back(viewer);
  if (chosen.size() < 2 || 2 * std::ssize(chosen) <= groups_) chosen.clear();
  return chosen;
}

}  // namespace weft::serve
