#include "stream/pacing/link_model.h"

#include <algorithm>

namespace weft::stream {
namespace {

constexpr double least_rate = 64e3 / 8, most_rate = 10e9 / 8;

constexpr int round_chunks = 3;
constexpr double round_seconds = 0.05;

double seconds_of(LinkModel::Time::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace

void LinkModel::sent(std::size_t bytes, Time now) {
  if (sent_ == 0) last_arrival_ = now;
  sent_ += bytes;
  in_flight_.push_back({sent_, static_cast<double>(bytes), now, std::max(-backlog(now, rate_), 0.0),
                        in_flight_.empty()});
}

void LinkModel::acknowledged(std::uint64_t total, Time now) {
  for (; !in_flight_.empty() && in_flight_.front().end <= total; in_flight_.pop_front())
    arrived(in_flight_.front(), now);
  // Jitter at a round's ends is the error of its sample.
  const double long_enough = round_seconds + std::min(8 * jitter_, 0.25);
  if (round_.chunks >= round_chunks && round_.seconds >= long_enough) end_round();
}

double LinkModel::round_trip() const {
  return std::max(least_trip_ - least_trip_bytes_ / rate_, 0.0);
}

bool LinkModel::has_window() const {
  const double seconds = (measured_ ? round_trip() : 0) + leeway() + 0.01;
  return !is_draining() && static_cast<double>(sent_ - acknowledged_) <= rate_ * seconds;
}

bool LinkModel::is_free_in(double seconds, std::size_t more, Time now) const {
  if (!measured_ || is_draining()) return in_flight_.empty() && more == 0;
  // Jitter hides how fast a burst went, so a faster link is then found only by trying.
  const double hoped_rate = rate_ * (1 + std::clamp(10 * (jitter_ - 0.015), 0.0, 0.2));
  return std::max(backlog(now, hoped_rate), 0.0) + static_cast<double>(more) / hoped_rate <=
         seconds;
}

/// Seconds until the link should be idle, or negative if it should be so already.
double LinkModel::backlog(Time now, double rate) const {
  if (in_flight_.empty()) return seconds_of(last_arrival_ - now) - round_trip();
  // What has not been acknowledged was still on the link a round trip ago.
  double done = -round_trip() - leeway() - in_flight_.front().bytes / rate_;
  done = std::max(done, seconds_of(last_done_ - now));
  for (const Chunk& chunk : in_flight_)
    done = std::max(done, seconds_of(chunk.sent - now)) + chunk.bytes / rate;
  return done;
}

/// How late an acknowledgement may be before that counts as a queue.
double LinkModel::leeway() const { return 0.015 + std::min(jitter_, 0.1); }

/// A round trip is measured anew by the first chunk on an empty link.
bool LinkModel::is_draining() const {
  return trip_in_doubt_ && !in_flight_.empty() && !in_flight_.front().alone;
}

void LinkModel::arrived(const Chunk& chunk, Time now) {
  const double trip = seconds_of(now - chunk.sent), due = chunk.bytes / rate_;
  const bool afresh = trip_in_doubt_ && chunk.alone;
  if (afresh || trip - due < round_trip()) {
    least_trip_ = trip;
    least_trip_bytes_ = chunk.bytes;
  }
  if (afresh) trip_in_doubt_ = false;

  const double since_last = seconds_of(now - last_arrival_);
  round_.chunks += 1;
  round_.bytes += chunk.bytes;
  round_.seconds += since_last;
  // The link took up the chunk when it was sent, or when it had done with the one before.
  round_.busy += std::min(since_last, trip - round_trip());
  round_.idle += chunk.idle;
  bunching_ = std::max(bunching_ + due - since_last, 0.0);
  round_.bunching = std::max(round_.bunching, bunching_);

  const auto span = [](double seconds) {
    return std::chrono::duration_cast<Time::duration>(std::chrono::duration<double>(seconds));
  };
  last_done_ = std::min(std::max(last_done_, chunk.sent) + span(due), now - span(round_trip()));
  last_done_ = std::max(last_done_, now - span(round_trip() + leeway()));
  last_arrival_ = now;
  acknowledged_ = chunk.end;
}

void LinkModel::end_round() {
  // Late acknowledgements make an idle link look busy, so they count only while it had work.
  const double with_work = round_.seconds - round_.idle;
  const bool in_use = with_work > round_.seconds / 2;
  const double busy = in_use ? std::min(round_.busy, with_work) : round_.busy;
  const double sample = round_.bytes / std::max(busy, 1e-6);
  // Acknowledgements also outrun a rate that is too low.
  jitter_ = std::max(0.9 * jitter_, round_.bunching - std::max(round_.bytes / rate_ - busy, 0.0));
  if (!measured_) {
    rate_ = std::min(sample, 3 * rate_);
  } else if (in_use || sample > rate_) {
    rate_ = std::min((rate_ + sample) / 2, 3 * rate_);
  }
  rate_ = std::clamp(rate_, least_rate, most_rate);

  // A link that has become longer looks like one that keeps getting slower.
  peak_rate_ = std::max(peak_rate_, rate_);
  if (rate_ < 0.6 * peak_rate_) {
    trip_in_doubt_ = true;
    peak_rate_ = rate_;
  }
  measured_ = true;
  round_ = {};
  bunching_ = 0;
}

}  // namespace weft::stream
