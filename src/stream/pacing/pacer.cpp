#include "stream/pacer.h"

#include <algorithm>

#include "stream/pacing/link_model.h"
#include "stream/pacing/size_ladder.h"

namespace weft::stream {
namespace {

/// Seconds on the link for a frame: enough for 30 a second, and more where the other stages give
/// fewer anyway.
constexpr double least_frame_time = 0.030, most_frame_time = 0.050;

constexpr double chunk_time = 0.005;
constexpr double least_chunk = 1024, most_chunk = 256 * 1024;

void follow(double& mean, double value) { mean += (value - mean) / 4; }

}  // namespace

struct Pacer::State {
  LinkModel link;
  SizeLadder ladder;
  double budget = 0;
  // Recent means, in seconds.
  double making = 0, slowest_stage = 0, decoding = 0;
};

Pacer::Pacer() : state_(std::make_unique<State>()) {}
Pacer::~Pacer() = default;

void Pacer::sent(std::size_t bytes, Time now) { state_->link.sent(bytes, now); }

void Pacer::acknowledged(std::uint64_t total, Time now) { state_->link.acknowledged(total, now); }

void Pacer::made(Extent size, Duration drawing, Duration coding, std::size_t bytes) {
  State& state = *state_;
  const double slowest = std::max({drawing.count(), coding.count(), state.decoding});
  follow(state.making, (drawing + coding).count());
  follow(state.slowest_stage, slowest);
  // The link is a stage too once the encoders can shrink a frame no further.
  const auto length = static_cast<double>(bytes);
  const double sending = length > 1.25 * state.budget ? length / state.link.rate() : 0;
  state.ladder.took(size, std::max(slowest, sending));
}

void Pacer::decoded(Duration decoding) {
  // The client's word, so it may be anything.
  if (decoding.count() >= 0) follow(state_->decoding, std::min(decoding.count(), 1.0));
}

bool Pacer::may_send() const { return state_->link.has_window(); }

std::size_t Pacer::chunk_bytes() const {
  return static_cast<std::size_t>(
      std::clamp(state_->link.rate() * chunk_time, least_chunk, most_chunk));
}

bool Pacer::has_room_for_frame(std::size_t queued, Time now) const {
  // The link works on while the frame is made.
  return state_->link.is_free_in(std::min(state_->making, most_frame_time) + chunk_time, queued,
                                 now);
}

Pacer::Plan Pacer::plan(Extent wanted) {
  State& state = *state_;
  state.budget =
      state.link.rate() * std::clamp(state.slowest_stage, least_frame_time, most_frame_time);
  return {state.ladder.choose(wanted, 8 * state.budget), static_cast<std::size_t>(state.budget)};
}

double Pacer::bits_a_second() const { return 8 * state_->link.rate(); }

Pacer::Duration Pacer::round_trip() const { return Duration(state_->link.round_trip()); }

}  // namespace weft::stream
