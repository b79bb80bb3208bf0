#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <random>
#include <vector>

#include "stream/pacer.h"

namespace weft::test {

/// A server, a link and a client with a moving hand, in simulated seconds.
class SimulatedLink {
 public:
  struct Shown {
    double time = 0, lag = 0, bytes = 0;
    Extent size;
  };

  // These may change between runs.
  double bits_a_second, round_trip;
  double jitter = 0;  ///< The most that an acknowledgement is late.
  Extent wanted{1920, 1080};
  std::function<double(Extent)> drawing = [](Extent) { return 0.012; };
  double coding = 0.008;
  /// What the encoders make of a plan.
  std::function<double(stream::Pacer::Plan)> frame_bytes = [](auto plan) { return plan.bytes; };

  stream::Pacer pacer;

  explicit SimulatedLink(double bits = 10e6, double seconds = 0.080)
      : bits_a_second(bits), round_trip(seconds) {}

  /// The frames that arrive while the hand moves for `seconds`. Any large parcel is dropped.
  std::vector<Shown> move(double seconds) {
    parcel_left_ = 0;
    shown_.clear();
    const double start = now_;
    while (now_ < start + seconds) {
      if (now_ >= start + round_trip / 2) begin_frame();
      tick();
    }
    return shown_;
  }

  /// Sends a large parcel for at most `seconds`, and says how long it took to arrive.
  double rest(double bytes, double seconds) {
    parcel_left_ = bytes;
    const double start = now_;
    while (now_ < start + seconds && (parcel_left_ > 0 || !acknowledgements_.empty())) tick();
    return now_ - start - round_trip / 2;
  }

 private:
  struct Frame {
    double input = 0, ready = 0, bytes = 0, left = 0;
    Extent size;
  };

  [[nodiscard]] stream::Pacer::Time clock() const {
    return stream::Pacer::Time(std::chrono::nanoseconds(std::llround(now_ * 1e9)));
  }

  void begin_frame() {
    double queued = 0;
    for (const Frame& frame : frames_) queued += frame.left;
    if (now_ < renderer_free_ || !pacer.has_room_for_frame(queued, clock())) return;
    const auto plan = pacer.plan(wanted);
    const double bytes = std::floor(frame_bytes(plan)), seconds = drawing(plan.size);
    renderer_free_ = now_ + std::max(seconds, 1.0 / 60);
    frames_.push_back({now_ - round_trip / 2, now_ + seconds + coding, bytes, bytes, plan.size});
    pacer.made(plan.size, stream::Pacer::Duration(seconds), stream::Pacer::Duration(coding), bytes);
  }

  /// Returns when the chunk arrives.
  double send_chunk(double& left) {
    const double bytes = std::min<double>(left, pacer.chunk_bytes());
    left -= bytes;
    total_ += bytes;
    pacer.sent(bytes, clock());
    link_free_ = std::max(link_free_, now_) + 8 * bytes / bits_a_second;
    const double late = jitter * std::uniform_real_distribution<>()(random_);
    acknowledgements_.emplace_back(link_free_ + round_trip + late, total_);
    return link_free_ + round_trip / 2;
  }

  void tick() {
    now_ += 0.00025;
    for (; !acknowledgements_.empty() && acknowledgements_.front().first <= now_;
         acknowledgements_.pop_front())
      pacer.acknowledged(acknowledgements_.front().second, clock());
    while (!frames_.empty() && frames_.front().ready <= now_ && pacer.may_send()) {
      Frame& frame = frames_.front();
      const double arrival = send_chunk(frame.left);
      if (frame.left > 0) continue;
      shown_.push_back({arrival, arrival - frame.input, frame.bytes, frame.size});
      frames_.pop_front();
    }
    while (parcel_left_ > 0 && pacer.may_send()) send_chunk(parcel_left_);
  }

  double now_ = 0, renderer_free_ = 0, link_free_ = 0, parcel_left_ = 0, total_ = 0;
  std::deque<Frame> frames_;
  std::deque<std::pair<double, double>> acknowledgements_;  ///< When, and the total.
  std::vector<Shown> shown_;
  std::mt19937 random_{3};
};

}  // namespace weft::test
