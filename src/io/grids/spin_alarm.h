#pragma once

#include <chrono>
#include <csignal>
#include <ctime>

namespace weft::grids {

/// Tells when the thread that made it is in an endless loop: it has computed for `patience` without
/// touching new memory. Time spent waiting, as for a slow disk, does not count. Uses SIGVTALRM.
class SpinAlarm {
 public:
  /// `on_spin` runs in a signal handler on that thread.
  SpinAlarm(std::chrono::milliseconds patience, void (*on_spin)());
  SpinAlarm(const SpinAlarm&) = delete;
  SpinAlarm& operator=(const SpinAlarm&) = delete;
  ~SpinAlarm();

 private:
  static void tick(int signal, siginfo_t* info, void* context);

  void (*on_spin_)();
  long page_faults_ = -1;
  timer_t timer_{};
  bool is_set_ = false;
};

}  // namespace weft::grids
