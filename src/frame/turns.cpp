#include "frame/turns.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

#include "data/shares.h"

namespace weft {
namespace {

constexpr int most_pictures_a_group = 4;
/// A longer turn holds more pictures in memory, and keeps groups from reading ahead.
constexpr double least_gain_of_a_longer_turn = 1.08;

}  // namespace

std::vector<int> Turns::deal(int pictures) const {
  // When each group would be done with one more.
  using Offer = std::pair<double, int>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  std::vector<int> groups;
  for (int group = 0; group < pictures && group < std::ssize(paces_); ++group) {
    groups.push_back(group);
    offers.emplace(2 * paces_[group], group);
  }
  while (std::ssize(groups) < pictures) {
    const auto [done, group] = offers.top();
    offers.pop();
    groups.push_back(group);
    offers.emplace(done + paces_[group], group);
  }
  return groups;
}

void Turns::note(int group, double time) {
  if (!(time > 0)) return;
  sums_[group] += time;
  ++counts_[group];
}

void Turns::end_turn() {
  const auto groups = static_cast<int>(paces_.size());
  if (std::ranges::count(counts_, 0) == 0) {
    for (int group = 0; group < groups; ++group) sums_[group] /= counts_[group];
    const double scale =
        std::reduce(paces_.begin(), paces_.end()) / std::reduce(sums_.begin(), sums_.end());
    for (int group = 0; group < groups; ++group)
      paces_[group] *= believed(scale * sums_[group] / paces_[group]);
    const double mean = std::reduce(paces_.begin(), paces_.end()) / groups;
    for (double& pace : paces_) pace /= mean;

    std::vector<double> busy(groups);
    double longest = 0, best_rate = 0;
    int dealt = 0;
    for (const int group : deal(most_pictures_a_group * groups)) {
      longest = std::max(longest, busy[group] += paces_[group]);
      if (++dealt < groups || dealt / longest < least_gain_of_a_longer_turn * best_rate) continue;
      best_rate = dealt / longest;
      length_ = dealt;
    }
  }
  std::ranges::fill(sums_, 0);
  std::ranges::fill(counts_, 0);
}

}  // namespace weft
