#include "serve/frame_lock.h"

#include <algorithm>

namespace weft::serve {

FrameLock::Time FrameLock::Seat::deadline() const {
  if (first == 0 || !owes()) return Time::max();
  return std::min(std::max(heard, waited_for_since) + longest_silence,
                  waited_for_since + longest_wait);
}

void FrameLock::Seat::expect_answer(Time now) {
  if (!owes()) waited_for_since = now;
}

void FrameLock::join(Window window) { seats_.try_emplace(window); }

void FrameLock::leave(Window window) { seats_.erase(window); }

std::vector<FrameLock::Window> FrameLock::takers() const {
  std::vector<Window> windows;
  if (newest_ - current_ >= depth) return windows;
  for (const auto& [window, seat] : seats_)
    if (seat.can_take()) windows.push_back(window);
  return windows;
}

std::vector<FrameLock::Window> FrameLock::latecomers() const {
  std::vector<Window> windows;
  for (const auto& [window, seat] : seats_)
    if (seat.can_take() && seat.given < newest_) windows.push_back(window);
  return windows;
}

void FrameLock::give(Window window, Time now) {
  Seat& seat = seats_.at(window);
  seat.expect_answer(now);
  seat.given = newest_;
  // A window that is slower than the wall would never catch up if it were not waited for.
  if (seat.has_answered && seat.first == 0) seat.first = newest_;
}

void FrameLock::heard(Window window, Time now) { seats_.at(window).heard = now; }

void FrameLock::ready(Window window, Number frame, Time now) {
  Seat& seat = seats_.at(window);
  take_answer(seat, &Seat::ready, frame, seat.given, now);
}

void FrameLock::swapped(Window window, Number frame, Time now) {
  Seat& seat = seats_.at(window);
  take_answer(seat, &Seat::shown, frame, seat.told, now);
}

void FrameLock::take_answer(Seat& seat, Number Seat::*count, Number frame, Number most,
                            Time now) const {
  if (frame <= seat.*count || frame > most) return;
  seat.*count = frame;
  seat.waited_for_since = now;
  if (seat.first > 0 || seat.owes()) return;
  seat.has_answered = true;
  seat.told = seat.shown = 0;
  if (seat.given == newest_) seat.first = newest_;
}

bool FrameLock::may_advance() const {
  return current_ < newest_ && std::ranges::none_of(seats_, [&](const auto& entry) {
           const Seat& seat = entry.second;
           return (seat.is_in_lock_at(current_) && seat.shown < current_) ||
                  (seat.is_in_lock_at(current_ + 1) && seat.ready <= current_);
         });
}

std::vector<FrameLock::Order> FrameLock::orders(Time now) {
  std::vector<Order> orders;
  for (auto& [window, seat] : seats_) {
    if (now < seat.deadline()) continue;
    seat.first = 0;
    seat.has_answered = false;
    orders.push_back({Order::Kind::blank, window, current_});
  }
  while (may_advance()) ++current_;
  for (auto& [window, seat] : seats_) {
    if (!seat.is_in_lock_at(current_) || seat.told == current_ || seat.ready < current_) continue;
    seat.expect_answer(now);
    seat.told = current_;
    orders.push_back({Order::Kind::swap, window, current_});
  }
  return orders;
}

FrameLock::Time FrameLock::deadline() const {
  Time earliest = Time::max();
  for (const auto& [window, seat] : seats_) earliest = std::min(earliest, seat.deadline());
  return earliest;
}

}  // namespace weft::serve
