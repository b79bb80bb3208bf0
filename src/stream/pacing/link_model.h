#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>

namespace weft::stream {

/// A link as one queue that empties at a rate, and a delay. Both are learnt from acknowledgements.
///
/// The rate is bytes over the time in which the link was busy with them. That needs no probing and
/// holds for a sender that leaves the link idle, since each frame is a burst.
class LinkModel {
 public:
  using Time = std::chrono::steady_clock::time_point;

  void sent(std::size_t bytes, Time now);
  void acknowledged(std::uint64_t total, Time now);

  /// Bytes a second.
  [[nodiscard]] double rate() const { return rate_; }
  /// Seconds, with an empty queue.
  [[nodiscard]] double round_trip() const;

  // With nothing in flight and nothing more, both are true.

  /// Whether less is in flight than it takes to keep the link busy.
  [[nodiscard]] bool has_window() const;
  /// Whether the link should be done within `seconds`, if it is given `more` bytes.
  [[nodiscard]] bool is_free_in(double seconds, std::size_t more, Time now) const;

 private:
  struct Chunk {
    std::uint64_t end = 0;  ///< In the count of all bytes sent.
    double bytes = 0;
    Time sent;
    double idle = 0;     ///< How long the link seemed to have had nothing to do.
    bool alone = false;  ///< Nothing was in flight before it.
  };

  /// A few acknowledgements, which give one sample of the rate.
  struct Round {
    int chunks = 0;
    double bytes = 0, seconds = 0, busy = 0, idle = 0, bunching = 0;
  };

  [[nodiscard]] double backlog(Time now, double rate) const;
  [[nodiscard]] double leeway() const;
  [[nodiscard]] bool is_draining() const;
  void arrived(const Chunk& chunk, Time now);
  void end_round();

  std::deque<Chunk> in_flight_;
  std::uint64_t sent_ = 0, acknowledged_ = 0;
  Time last_arrival_;
  Time last_done_;  ///< When the last chunk to arrive should have left the link.

  double rate_ = 5e6 / 8;
  bool measured_ = false;
  Round round_;

  /// The fastest chunk: the time it took, and its size, which accounts for some of that.
  double least_trip_ = 0, least_trip_bytes_ = 0;
  bool trip_in_doubt_ = true;
  double peak_rate_ = 0;  ///< Since it was last in doubt.

  /// Seconds by which acknowledgements have just outrun the link, and lately did at most: a measure
  /// of how late the ones before them were.
  double bunching_ = 0, jitter_ = 0;
};

}  // namespace weft::stream
