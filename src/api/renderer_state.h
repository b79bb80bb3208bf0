#pragma once

#include "core/parallel.h"
#include "frame/studio.h"

namespace weft {

/// A session, its group of ranks, and the threads that do its work.
struct Crew {
  std::unique_ptr<Communicator> group;  ///< Null if all ranks are one.
  Session session;
  ThreadTeam team;
  Trace trace;
  Trace::Clock::time_point start = Trace::Clock::now();
  double resident_bytes;  ///< Of the process, at the start.

  /// Collective.
  Crew(Communicator& ranks, Options options);

  /// Runs a task in each group, on this rank's threads, with errors agreed among all ranks.
  void run(const std::function<void()>& task) {
    run_across_groups([&] { in_group(session, task); });
  }
  /// The same for a task that has collectives of all ranks. It puts those of a group in_group().
  void run_across_groups(const std::function<void()>& task);

  /// Adds the timeline of another of this rank's crews.
  void take_trace_of(const Crew& other) {
    trace.events.insert(trace.events.end(), other.trace.events.begin(), other.trace.events.end());
  }
};

struct Renderer::State : Crew {
  using Crew::Crew;
  Studio studio{session};
  std::vector<Rgba8> poster;  ///< The last picture, if it was drawn in pieces.
};

}  // namespace weft
