#include "stream/pacing/link_model.h"

#include <algorithm>

namespace weft::stream {
namespace {

constexpr double least_rate = 64e3 / 8, most_rate = 10e9 / 8;

constexpr int round_chunks = 3;
constexpr double round_seconds = 0.05;

double seconds(LinkModel::Time::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace

void LinkModel::sent(std::size_t bytes, Time now) {
  if (sent_ == 0) last_arrival_ = now;
  sent_ += bytes;
  in_flight_.push_back({sent_, static_cast<double>(bytes), now, in_flight_.empty()});
}

void LinkModel::acknowledged(std::uint64_t total, Time now) {
  for (; !in_flight_.empty() && in_flight_.front().end <= total; in_flight_.pop_front())
    arrived(in_flight_.front(), now);
  if (round_.chunks >= round_chunks && round_.seconds >= round_seconds) end_round();
}

double LinkModel::round_trip() const {
  return std::max(least_trip_ - least_trip_bytes_ / rate_, 0.0);
}

bool LinkModel::has_room(std::size_t more, double seconds) const {
  const auto bytes = static_cast<double>(sent_ - acknowledged_ + more);
  const bool waits_for_drain = draining_ && !in_flight_.empty() && !in_flight_.front().alone;
  return !waits_for_drain && bytes <= rate_ * (round_trip() + seconds);
}

void LinkModel::arrived(const Chunk& chunk, Time now) {
  const double trip = seconds(now - chunk.sent);
  const bool afresh = draining_ && chunk.alone;
  if (afresh || trip - chunk.bytes / rate_ < round_trip()) {
    least_trip_ = trip;
    least_trip_bytes_ = chunk.bytes;
  }
  if (afresh) draining_ = false;

  // The link took up the chunk when it was sent, or when it had done with the one before.
  const double since_last = seconds(now - last_arrival_);
  const double on_link = trip - round_trip();
  round_.chunks += 1;
  round_.bytes += chunk.bytes;
  round_.seconds += since_last;
  round_.busy += std::min(since_last, on_link);
  round_.least_wait = std::min(round_.least_wait, on_link - chunk.bytes / rate_);
  last_arrival_ = now;
  acknowledged_ = chunk.end;
}

void LinkModel::end_round() {
  const double sample = round_.bytes / std::max(round_.busy, 1e-6);
  late_rounds_ = round_.least_wait > 1.5 * standing_queue ? late_rounds_ + 1 : 0;
  // One late round may be a client that was busy. Two mean a slower or a longer link.
  if (late_rounds_ >= 2) {
    rate_ = std::min(rate_, sample);
    draining_ = true;
  } else if (sample > rate_ || round_.busy > 0.75 * round_.seconds) {
    // On a link that is mostly idle, a low sample shows only jitter.
    rate_ = std::min((rate_ + sample) / 2, 3 * rate_);
  }
  rate_ = std::clamp(rate_, least_rate, most_rate);
  round_ = {};
}

}  // namespace weft::stream
