#pragma once

#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <thread>

namespace weft::cli {

/// Results on stdout; progress, notes and errors on stderr. Only one rank's console speaks.
class Console {
 public:
  explicit Console(bool speaks) : speaks_(speaks) {}
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  /// Throws if the text could not be written.
  void print(std::string_view result);
  /// A message that was given before is left out.
  void say(std::string_view message);

  /// From now on, work that lasts is shown under this name, even while it reports nothing.
  void begin(std::string activity);
  /// A part of the activity, which ends at a fraction of 1.
  void progress(std::string_view task, double fraction);

 private:
  void show_progress(const std::stop_token& stop);
  void clear_progress();

  const bool speaks_;
  std::mutex mutex_;
  std::set<std::string> said_;
  std::string activity_;
  std::string task_;
  bool line_open_ = false;
  std::jthread ticker_;
};

}  // namespace weft::cli
