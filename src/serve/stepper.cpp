#include "serve/stepper.h"

#include <algorithm>

namespace weft::serve {
namespace {

/// Time that viewers leave unused is saved up to this, so a slow solver can still be turned around.
constexpr Seconds most_credit{1};
/// A viewer who has just spoken is probably dragging something.
constexpr std::chrono::milliseconds time_to_speak_again{60};
/// Of a step's time, so much may be spent waiting for a picture to come to rest.
constexpr double idle_share = 0.1;

Clock::time_point after(Clock::time_point start, Seconds time) {
  constexpr Seconds years{1e8};
  return start + std::chrono::duration_cast<Clock::duration>(std::min(time, years));
}

Options in_steps(Options options) {
  options.in_background = false;
  return options;
}

}  // namespace

Stepper::Stepper(Communicator& ranks, const Scene& scene, const ServerOptions& server_options,
                 Options options, double share, Conductor::BeforeReading before_reading)
    : host_(ranks, scene, server_options, in_steps(std::move(options))),
      share_(share),
      shows_held_data_(std::ranges::any_of(data_of(scene), is_held, &DataSpec::path)) {
  host_.conductor->call_before_reading(std::move(before_reading));
  host_.conduct([&] {
    hub_ = host_.make_hub();
    do {
      due_ = hub_->turn({});
    } while (!hub_->is_settled());
  });
  rendezvous_.emplace(ranks);
  last_step_ = Clock::now();
}

Clock::time_point Stepper::offer_values() {
  return shows_held_data_ ? std::min(due_, hub_->offer_values()) : due_;
}

Rendezvous::Wish Stepper::wish() {
  using enum Rendezvous::Wish;
  if (!hub_) return apart;
  const Clock::time_point now = Clock::now();
  step_time_ = now - std::exchange(last_step_, now);
  credit_ = share_ < 1 ? std::min(credit_ + step_time_ * share_ / (1 - share_), most_credit)
                       : most_credit;
  const Clock::time_point due = offer_values();
  if (host_.desk.has_news() || due <= now) return credit_ >= Seconds(0) ? meet : near;
  return due == Clock::time_point::max() ? apart : near;
}

void Stepper::step() {
  if (!rendezvous_->step(wish())) return;
  host_.conduct([&] { attend(); });
  if (!hub_) return;
  const Clock::time_point now = Clock::now();
  credit_ -= now - std::exchange(last_step_, now);
}

void Stepper::attend() {
  const Clock::time_point start = Clock::now(), end = after(start, credit_);
  due_ = hub_->turn({});
  for (Clock::time_point now = Clock::now(); now < end; now = Clock::now()) {
    Clock::time_point until = hub_->last_heard() + time_to_speak_again;
    if (due_ <= after(now, step_time_ * idle_share)) until = std::max(due_, now);
    if (until < now && !host_.desk.has_news()) return;
    due_ = hub_->turn(std::min({until, due_, end}));
  }
}

void Stepper::linger(double seconds, bool are_new) {
  host_.conduct([&] {
    const Clock::time_point end = after(Clock::now(), Seconds(seconds));
    if (are_new) due_ = offer_values();
    do {
      due_ = hub_->turn(std::min(due_, end));
    } while (Clock::now() < end);
  });
  last_step_ = Clock::now();
}

}  // namespace weft::serve
