#pragma once

#include "cli/console.h"
#include "cli/request.h"

namespace weft::cli {

/// The request's, with notes and progress going to the console.
[[nodiscard]] Options options_of(const Request& request, Console& console, std::size_t frames);

/// What every command does around its own work.
class Job {
 public:
  /// Refuses a bad output before any long work. `results` are the files that the work will write.
  Job(Communicator& ranks, const Request& request, Console& console,
      const std::vector<std::string>& results, std::size_t frames);

  [[nodiscard]] Communicator& ranks() const { return ranks_; }
  [[nodiscard]] const Request& request() const { return request_; }
  Renderer* operator->() { return &renderer_; }

  void begin(std::string activity);
  void note(std::string_view text);
  /// Said even with --quiet.
  void warn(std::string_view text) { console_.say(text); }

  /// The scene and the trace are written last, so that failed work leaves no file.
  void finish();

 private:
  Communicator& ranks_;
  const Request& request_;
  Console& console_;
  Renderer renderer_;
};

}  // namespace weft::cli
