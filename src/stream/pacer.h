#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "weft/rect.h"

namespace weft::stream {

/// Learns what one client's link and decoder can take, so that nothing queues on the way.
class Pacer {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Duration = std::chrono::duration<double>;

  /// For a frame in motion.
  struct Plan {
    Extent size;  ///< At most the size asked for, and of nearly its shape. It seldom changes.
    std::size_t bytes = 0;  ///< For colour and nearness together.
  };

  Pacer();
  ~Pacer();

  /// A chunk went to the socket.
  void sent(std::size_t bytes, Time now);
  /// The client has received this many bytes in all. Any number is safe.
  void acknowledged(std::uint64_t total, Time now);
  /// What a frame in motion took, in each of the stages that overlap.
  void made(Extent size, Duration drawing, Duration coding, std::size_t bytes);
  void decoded(Duration decoding);

  /// Whether a chunk may be sent now. If not, an acknowledgement is due that will change that.
  [[nodiscard]] bool may_send() const;
  /// The most bytes in one chunk.
  [[nodiscard]] std::size_t chunk_bytes() const;
  /// Whether a frame begun now would find the link free, after `queued` more bytes have gone. If
  /// not, that changes with time, and at the latest with the last acknowledgement.
  [[nodiscard]] bool has_room_for_frame(std::size_t queued, Time now = Time::clock::now()) const;
  [[nodiscard]] Plan plan(Extent wanted);

  [[nodiscard]] double bits_a_second() const;
  [[nodiscard]] Duration round_trip() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::stream
