#pragma once

#include "core/parallel.h"
#include "frame/studio.h"

namespace weft {

struct Renderer::State {
  Session session;
  ThreadTeam team;
  Studio studio{session};
  Trace trace;
  Trace::Clock::time_point start = Trace::Clock::now();

  State(Communicator& ranks, Options options)
      : session{ranks, std::move(options)},
        team(session.options.threads > 0 ? session.options.threads : ranks.fair_thread_count()) {}

  /// Runs a task on this rank's threads, with errors agreed among the ranks.
  void run(const std::function<void()>& task) {
    const auto stop_tracing = [](Trace*) { Trace::current = nullptr; };
    const std::unique_ptr<Trace, decltype(stop_tracing)> tracing(&trace, stop_tracing);
    if (session.options.trace) Trace::current = &trace;
    session.ranks.together([&] { team.run(task); });
  }
};

}  // namespace weft
