#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstring>

#include "core/error.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Names from a file must not steer the terminal.
std::string printable_lines(std::string_view text) {
  const std::size_t end = text.find('\n');
  std::string shown = printable(text.substr(0, end));
  return end == text.npos ? shown : shown + '\n' + printable_lines(text.substr(end + 1));
}

/// A line that wraps could not be overwritten.
std::string fitted_to_terminal(std::string line) {
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  const std::size_t width = window.ws_col > 20 ? window.ws_col - 1 : 79;
  if (line.size() > width) line.replace(width / 2, line.size() - width + 3, "...");
  return line;
}

}  // namespace

Console::~Console() {
  ticker_ = {};
  clear_progress();
}

void Console::print(std::string_view result) {
  if (!speaks_) return;
  const std::lock_guard lock(mutex_);
  clear_progress();
  if (std::fwrite(result.data(), 1, result.size(), stdout) != result.size() ||
      std::fflush(stdout) != 0)
    fail("cannot write the result: {}", std::strerror(errno));
}

void Console::say(std::string_view message) {
  const std::lock_guard lock(mutex_);
  if (!speaks_ || !said_.emplace(message).second) return;
  clear_progress();
  std::fprintf(stderr, "weft: %s\n", printable_lines(message).c_str());
}

void Console::begin(std::string activity) {
  const std::lock_guard lock(mutex_);
  activity_ = std::move(activity);
  task_.clear();
  if (speaks_ && !ticker_.joinable())
    ticker_ = std::jthread([this](const std::stop_token& stop) { show_progress(stop); });
}

void Console::progress(std::string_view task, double fraction) {
  const std::lock_guard lock(mutex_);
  task_ = fraction < 1 ? fmt::format(": {} {}%", task, static_cast<int>(100 * fraction)) : "";
}

void Console::show_progress(const std::stop_token& stop) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const Clock::time_point start = Clock::now();
  std::condition_variable_any timer;
  std::unique_lock lock(mutex_);
  // A terminal's line is redrawn. A log gets ever fewer lines, down to one a minute.
  for (Clock::duration pause = terminal ? 1s : 2s;
       !timer.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
       pause = terminal ? 200ms : std::min<Clock::duration>(pause * 3 / 2, 60s)) {
    if (stop.stop_requested()) return;  // libstdc++ can report a stop as a time-out
    const std::string line =
        printable(fmt::format("weft: {}{} ({} s)", activity_, task_, (Clock::now() - start) / 1s));
    if (terminal)
      std::fprintf(stderr, "\r%s\x1b[K", fitted_to_terminal(line).c_str());
    else
      std::fprintf(stderr, "%s\n", line.c_str());
    line_open_ = terminal;
  }
}

void Console::clear_progress() {
  if (std::exchange(line_open_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace weft::cli
