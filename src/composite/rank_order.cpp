#include "composite/rank_order.h"

#include <algorithm>
#include <array>

#include "composite/digest.h"
#include "core/error.h"

namespace weft::composite {

void RankOrder::set(const Frame& frame, int me, int ranks) {
  ranks_ = ranks;
  rule_ = frame.order_rule;
  listed_.clear();
  if (rule_.rank_at || rule_.place_of) {
    if (!frame.order.empty()) fail_usage("the order is given both as a list and as a rule");
    const int place = rule_.rank_at && rule_.place_of ? place_of(me) : -1;
    if (place < 0 || place >= ranks || rank_at(place) != me)
      fail_usage("the two functions of the order's rule must undo each other");
  }
  if (frame.order.empty()) return;

  places_.assign(ranks, -1);
  for (int place = 0; const int rank : frame.order)
    if (rank >= 0 && rank < ranks) places_[rank] = place++;
  if (std::ssize(frame.order) != ranks || std::ranges::count(places_, -1) > 0)
    fail_usage("the order from front to back must list each of the {} ranks once", ranks);
  listed_.assign(frame.order.begin(), frame.order.end());
  if (std::ranges::is_sorted(listed_)) listed_.clear();
}

int RankOrder::rank_at(int place) const {
  if (!rule_.rank_at) return listed_.empty() ? place : listed_[place];
  const int rank = rule_.rank_at(rule_.context, place);
  if (rank < 0 || rank >= ranks_) fail_usage("the order's rule names rank {} of {}", rank, ranks_);
  return rank;
}

int RankOrder::place_of(int rank) const {
  if (rule_.place_of) return rule_.place_of(rule_.context, rank);
  return listed_.empty() ? rank : places_[rank];
}

std::uint64_t RankOrder::digest() const {
  if (!rule_.place_of) return composite::digest(listed_);
  std::array<int, 16> sample{};
  for (std::size_t i = 0; i < sample.size(); ++i)
    sample[i] = place_of(static_cast<int>(i * ranks_ / sample.size()));
  return composite::digest(sample);
}

}  // namespace weft::composite
