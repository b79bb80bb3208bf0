#include "cli/interruption.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

#include "core/error.h"

namespace weft::cli {
namespace {

// All that a signal handler may touch. The event is never read, so it wakes the ranks of all
// threads.
std::atomic<int> signalled = -1;
std::atomic<std::time_t> first_signal = 0;

void on_signal(int number) {
  // `timeout` and batch systems send one signal twice: to the process, and to its group.
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (first_signal.compare_exchange_strong(first, now)) {
    eventfd_write(signalled, 1);
  } else if (now > first + 1) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

Interruption::Interruption(std::function<void()> save) : ending_(eventfd(0, EFD_CLOEXEC)) {
  static const int for_signals = eventfd(0, EFD_CLOEXEC);
  if (ending_ < 0 || for_signals < 0) fail("cannot watch for Ctrl-C: too many files are open");
  signalled = for_signals;
  saving_ = std::async(std::launch::async, [this, save = std::move(save)] {
    std::array<pollfd, 2> events{{{for_signals, POLLIN}, {ending_, POLLIN}}};
    while (poll(events.data(), events.size(), -1) < 0) continue;
    if (first_signal != 0) save();
  });
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
}

// The handlers stay, so that a late signal does not cut the program's last steps short.
Interruption::~Interruption() {
  eventfd_write(ending_, 1);
  saving_.wait();
  close(ending_);
}

bool Interruption::happened() const {
  if (first_signal == 0) return false;
  saving_.get();
  return true;
}

}  // namespace weft::cli
