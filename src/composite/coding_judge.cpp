#include "composite/coding_judge.h"

#include <algorithm>

namespace weft::composite {
namespace {

constexpr int cycle = 256;
/// The faster counts, since waiting for a late rank or a new connection looks like a slow link.
constexpr int uncoded_trials = 2;

}  // namespace

int CodingJudge::place_in_cycle() const { return static_cast<int>(frames_ % cycle); }

bool CodingJudge::codes() const {
  if (choice_ != Choice::automatic) return choice_ == Choice::on;
  if (place_in_cycle() <= uncoded_trials) return place_in_cycle() == uncoded_trials;
  return saved_share_ * link_ > coding_;
}

void CodingJudge::note_coding(std::size_t plain_bytes, double ms) {
  plain_bytes_ += static_cast<double>(plain_bytes);
  coding_ms_ += ms;
}

void CodingJudge::end_frame(const CompositeStatistics& frame) {
  const auto moved =
      static_cast<double>(frame.exchange.bytes + frame.gather.bytes + frame.received_bytes);
  if (place_in_cycle() < uncoded_trials && moved > 0) {
    const double link = (frame.exchange.ms + frame.gather.ms) / moved;
    link_ = place_in_cycle() == 0 || link_ == 0 ? link : std::min(link_, link);
  }
  if (plain_bytes_ > 0) {
    // One slow frame must not end coding until the next trial.
    const double coding = coding_ms_ / plain_bytes_;
    coding_ = place_in_cycle() == uncoded_trials ? coding : std::min(coding, coding_ * 1.1);
    saved_share_ = static_cast<double>(frame.saved_by_coding) / plain_bytes_;
  }
  plain_bytes_ = coding_ms_ = 0;
  ++frames_;
}

}  // namespace weft::composite
