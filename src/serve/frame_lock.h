#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <vector>

namespace weft::serve {

/// Decides when the windows of a wall show which frame. It has no clock, thread or socket.
///
/// A window decodes each frame that it is given and reports it *ready*. Once all windows in lock
/// have, all are told to *swap* to it, and none is told the next before all have done so. A new
/// window is not waited for until it has answered once, and neither is one that was dropped.
class FrameLock {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Window = std::int64_t;
  using Number = std::int64_t;  ///< Of a frame, from 1.

  /// A window that owes an answer is dropped after this long without any sign of life,
  static constexpr std::chrono::milliseconds longest_silence{1500};
  /// or after this long in any case.
  static constexpr std::chrono::milliseconds longest_wait{10'000};
  /// Frames between their issue and their swap. Each more would add to the lag behind a head.
  static constexpr Number depth = 2;

  struct Order {
    enum class Kind { swap, blank };
    Kind kind;
    Window window;
    Number frame;  ///< What the others show.
  };

  void join(Window window);
  void leave(Window window);

  [[nodiscard]] Number newest() const { return newest_; }
  /// Who would get a new frame. None, while the wall has no room for one.
  [[nodiscard]] std::vector<Window> takers() const;
  /// Who lacks the newest frame, and could take it.
  [[nodiscard]] std::vector<Window> latecomers() const;

  /// Numbers a new frame. It must be given to all takers() that are in lock, before any other call.
  Number issue() { return ++newest_; }
  /// The newest frame is on its way to one of the latecomers().
  void give(Window window, Time now);

  // What windows say. Any number is safe.
  void heard(Window window, Time now);
  void ready(Window window, Number frame, Time now);
  void swapped(Window window, Number frame, Time now);

  /// What windows must be told now. Call it after any of the above, and at the deadline().
  [[nodiscard]] std::vector<Order> orders(Time now);
  [[nodiscard]] Time deadline() const;

 private:
  struct Seat {
    Number given = 0, ready = 0;
    Number told = 0, shown = 0;
    Number first = 0;           // of its frames in lock; 0 while it is not
    bool has_answered = false;  // all that it owed, since it joined or was dropped
    Time heard, waited_for_since;

    [[nodiscard]] bool owes() const { return ready < given || shown < told; }
    [[nodiscard]] bool is_in_lock_at(Number frame) const { return first > 0 && first <= frame; }
    [[nodiscard]] bool can_take() const { return first > 0 || !owes(); }
    [[nodiscard]] Time deadline() const;
    void expect_answer(Time now);
  };

  void take_answer(Seat& seat, Number Seat::*count, Number frame, Number most, Time now) const;
  [[nodiscard]] bool may_advance() const;

  std::map<Window, Seat> seats_;
  Number newest_ = 0;
  Number current_ = 0;  // the last that was swapped to
};

}  // namespace weft::serve
