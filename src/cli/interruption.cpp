#include "cli/interruption.h"

#include <semaphore.h>

#include <atomic>
#include <csignal>
#include <ctime>

namespace weft::cli {
namespace {

// All that a signal handler may touch.
sem_t wake;
std::atomic<std::time_t> first_signal = 0;

void on_signal(int number) {
  // `timeout` and batch systems send one signal twice: to the process, and to its group.
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (first_signal.compare_exchange_strong(first, now)) {
    sem_post(&wake);
  } else if (now > first + 1) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

}  // namespace

Interruption::Interruption(std::function<void()> save) {
  sem_init(&wake, 0, 0);
  saving_ = std::async(std::launch::async, [save = std::move(save)] {
    while (sem_wait(&wake) != 0) continue;
    if (first_signal != 0) save();
  });
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
}

// The handlers stay, so that a late signal does not cut the program's last steps short.
Interruption::~Interruption() {
  sem_post(&wake);
  saving_.wait();
}

bool Interruption::happened() const {
  if (first_signal == 0) return false;
  saving_.get();
  return true;
}

}  // namespace weft::cli
