#pragma once

#include "core/parallel.h"
#include "frame/studio.h"

namespace weft {

/// A session, and the threads that do its work.
struct Crew {
  Session session;
  ThreadTeam team;
  Trace trace;
  Trace::Clock::time_point start = Trace::Clock::now();

  Crew(Communicator& ranks, Options options)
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

struct Renderer::State : Crew {
  using Crew::Crew;
  Studio studio{session};
};

}  // namespace weft
