#include "api/renderer_state.h"
#include "core/host_memory.h"
#include "frame/device_choice.h"

namespace weft {
namespace {

std::unique_ptr<Communicator> group_for(Communicator& ranks, const Options& options) {
  const Grouping grouping = grouping_for(options, ranks.size());
  return grouping.groups > 1 ? ranks.split(grouping.group_of(ranks.rank())) : nullptr;
}

}  // namespace

Crew::Crew(Communicator& ranks, Options options)
    : group(group_for(ranks, options)),
      session{group ? *group : ranks, std::move(options)},
      team(session.options.threads > 0 ? session.options.threads : ranks.fair_thread_count()),
      resident_bytes(ranks.size() > 1 ? memory::resident().now : 0) {
  session.has_borrowed_data = session.options.held != nullptr;
  if (!group) return;
  session.world = &ranks;
  session.groups = grouping_for(session.options, ranks.size()).groups;
  if (ranks.is_root()) return;
  session.options.on_note = nullptr;
  session.options.on_progress = nullptr;
}

void Crew::run_across_groups(const std::function<void()>& task) {
  const auto resume = [before = Trace::current](Trace*) { Trace::current = before; };
  const std::unique_ptr<Trace, decltype(resume)> tracing(&trace, resume);
  if (session.options.trace) Trace::current = &trace;
  session.all_ranks().together([&] {
    const DeviceTurn turn(session);
    team.run(task);
  });
}

}  // namespace weft
