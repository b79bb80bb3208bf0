#include "composite/coding_judge.h"

#include <algorithm>

namespace weft::composite {
namespace {

constexpr int cycle = 128;
/// Whether the frames that begin a cycle are coded. The fastest of each kind counts, since a late
/// rank or a new connection looks like a slow link.
constexpr std::array trials{false, false, true, true, false, false};
/// Coding takes time from whatever else the rank does, so it must win clearly.
constexpr double margin = 0.9;

}  // namespace

bool CodingJudge::codes() const {
  if (choice_ != Choice::automatic) return choice_ == Choice::on;
  if (place_in_cycle_ < std::ssize(trials)) return trials[place_in_cycle_];
  return costs_[true] > 0 && costs_[true] < margin * costs_[false];
}

void CodingJudge::end_frame(const CompositeStatistics& frame) {
  if (frame.passes == 0) return;
  if (place_in_cycle_ == 0) costs_ = {};
  if (place_in_cycle_ < std::ssize(trials) && frame.pack.bytes > 0) {
    const double cost = (frame.code.ms + frame.exchange.ms + frame.gather.ms) /
                        static_cast<double>(frame.pack.bytes);
    double& best = costs_[codes()];
    best = best > 0 ? std::min(best, cost) : cost;
  }
  place_in_cycle_ = (place_in_cycle_ + 1) % cycle;
}

}  // namespace weft::composite
