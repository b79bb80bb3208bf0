#include "io/grids/spin_alarm.h"

#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace weft::grids {

SpinAlarm::SpinAlarm(std::chrono::milliseconds patience, void (*on_spin)()) : on_spin_(on_spin) {
  struct sigaction action {};
  action.sa_sigaction = tick;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGVTALRM, &action, nullptr);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGVTALRM;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  is_set_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
  const timespec period{patience.count() / 1000, patience.count() % 1000 * 1'000'000};
  // The first tick only takes the count, once the work has settled.
  const itimerspec ticks{.it_interval = period, .it_value = {0, 50'000'000}};
  if (is_set_) timer_settime(timer_, 0, &ticks, nullptr);
}

SpinAlarm::~SpinAlarm() {
  if (is_set_) timer_delete(timer_);
}

void SpinAlarm::tick(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (info->si_code != SI_TIMER) return;
  SpinAlarm& alarm = *static_cast<SpinAlarm*>(info->si_value.sival_ptr);
  rusage use{};
  getrusage(RUSAGE_THREAD, &use);
  const long faults = use.ru_minflt + use.ru_majflt;
  if (std::exchange(alarm.page_faults_, faults) == faults) alarm.on_spin_();
}

}  // namespace weft::grids
