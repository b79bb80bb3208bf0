#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>

namespace weft::stream {

/// A link as one queue that empties at a rate, and a delay. Both are learnt from acknowledgements.
///
/// The rate is bytes over the time in which the link was busy with them. That needs no probing and
/// holds for a sender that leaves the link idle, since each frame is a burst.
class LinkModel {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// The queue, in seconds, that keeps the link busy though acknowledgements come unevenly.
  static constexpr double standing_queue = 0.025;

  void sent(std::size_t bytes, Time now);
  void acknowledged(std::uint64_t total, Time now);

  /// Bytes a second.
  [[nodiscard]] double rate() const { return rate_; }
  /// Seconds, with an empty queue. It is 0 until it has been measured.
  [[nodiscard]] double round_trip() const;
  /// Whether `more` bytes, after those sent, would leave a queue of at most `seconds`. With none
  /// more and none in flight, always.
  [[nodiscard]] bool has_room(std::size_t more, double seconds) const;

 private:
  struct Chunk {
    std::uint64_t end = 0;  ///< In the count of all bytes sent.
    double bytes = 0;
    Time sent;
    bool alone = false;  ///< Nothing was in flight before it.
  };

  /// A few acknowledgements, which give one sample of the rate.
  struct Round {
    int chunks = 0;
    double bytes = 0, seconds = 0, busy = 0;
    double least_wait = std::numeric_limits<double>::infinity();
  };

  void arrived(const Chunk& chunk, Time now);
  void end_round();

  std::deque<Chunk> in_flight_;
  std::uint64_t sent_ = 0, acknowledged_ = 0;
  Time last_arrival_;

  double rate_ = 5e6 / 8;
  /// The fastest chunk: the time it took, and its size, which accounts for some of that.
  double least_trip_ = 0, least_trip_bytes_ = 0;

  Round round_;
  int late_rounds_ = 0;
  /// Nothing is sent until all has arrived, and the next chunk measures the round trip anew.
  bool draining_ = true;
};

}  // namespace weft::stream
