#pragma once

#include <functional>
#include <future>

namespace weft::cli {

/// While one exists, Ctrl-C and SIGTERM ask the program to stop. Another such signal, over a second
/// later, ends it at once.
class Interruption {
 public:
  /// `save` runs on its own thread as soon as a signal comes, whatever else is under way: mpirun
  /// kills its ranks a second after it has warned them.
  explicit Interruption(std::function<void()> save);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  /// If so, it waits for `save` and throws what that threw.
  [[nodiscard]] bool happened() const;
  /// Ends early if a signal comes.
  void sleep(std::chrono::steady_clock::duration time) const { saving_.wait_for(time); }

 private:
  int ending_;  // an event
  std::shared_future<void> saving_;
};

}  // namespace weft::cli
