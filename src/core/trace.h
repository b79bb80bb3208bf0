#pragma once

#include <chrono>
#include <vector>

namespace weft {

/// One rank's timeline.
struct Trace {
  using Clock = std::chrono::steady_clock;
  struct Event {
    const char* name;
    Clock::time_point begin, end;
  };
  std::vector<Event> events;

  /// Where this thread's TraceSpans are recorded, if anywhere.
  static thread_local Trace* current;
  /// Records the time from `begin` until now. `name` is a literal.
  static void record(const char* name, Clock::time_point begin);
};

/// Puts its lifetime on the timeline. `name` is a literal.
class TraceSpan {
 public:
  explicit TraceSpan(const char* name) : name_(name), begin_(Trace::Clock::now()) {}
  TraceSpan(const TraceSpan&) = delete;
  TraceSpan& operator=(const TraceSpan&) = delete;
  ~TraceSpan() { Trace::record(name_, begin_); }

  [[nodiscard]] double milliseconds() const;

 private:
  const char* name_;
  Trace::Clock::time_point begin_;
};

}  // namespace weft
