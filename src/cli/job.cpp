#include "cli/job.h"

#include <functional>

#include "cli/outputs.h"

namespace weft::cli {

Job::Job(Communicator& ranks, const Request& request, Console& console,
         const std::vector<std::string>& results, std::size_t frames)
    : ranks_(ranks),
      request_(request),
      console_(console),
      renderer_(ranks, options_of(request, console, frames)) {
  if (ranks.is_root()) check_outputs(request, results);
  ranks.check_in();
}

void Job::begin(std::string activity) {
  if (!request_.quiet) console_.begin(std::move(activity));
}

void Job::note(std::string_view text) {
  if (!request_.quiet) console_.say(text);
}

void Job::finish() {
  if (ranks_.is_root() && !request_.saved_scene.empty())
    save_scene(request_.scene, request_.saved_scene);
  if (!request_.trace.empty()) renderer_.write_trace(request_.trace);
}

Options options_of(const Request& request, Console& console, std::size_t frames) {
  Options options = request.options;
  options.expected_frames = static_cast<int>(frames);
  options.trace = !request.trace.empty();
  if (request.quiet) return options;
  options.on_note = [&console](std::string_view text) { console.say(text); };
  options.on_progress = std::bind_front(&Console::progress, &console);
  return options;
}

}  // namespace weft::cli
