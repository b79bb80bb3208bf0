#include "absence.h"

#include "describe.h"
#include "submission.h"
#include "support/support.h"

namespace weft::test {
namespace {

std::string fault_in_blame(const Communicator& ranks, const std::string& error) {
  if (error.find("rank 2") != std::string::npos) return {};
  return text_of("rank ", ranks.rank(), " did not name rank 2, but got: ", error, '\n');
}

}  // namespace

std::string miss_rank_two(Communicator& ranks, CompositorOptions options, Absence when,
                          const std::function<void()>& barrier) {
  const bool absent = ranks.rank() == 2;
  options.time_limit = .5;
  barrier();
  if (when == Absence::at_construction) {
    const auto construct = [&] { const Compositor compositor(ranks, options); };
    std::string fault = absent ? "" : fault_in_blame(ranks, error_of(construct));
    barrier();
    return fault;
  }

  // Every rank owns a band, so none can finish without the others.
  Shot shot = plain_shot(ranks.size(), {257, 129});
  shot.destination = Destination::distributed;
  Compositor compositor(ranks, options);
  const Submission mine(shot, ranks.rank(), compositor);
  std::optional<PendingComposite> abandoned;
  // Being first, it cannot do its share of the frame within start().
  if (absent && when == Absence::in_mid_frame) abandoned = mine.start(compositor);
  barrier();

  std::string fault;
  if (!absent) {
    const std::string first = error_of([&] { mine.composite(compositor); });
    const std::string later = error_of([&] { mine.composite(compositor); });
    fault = fault_in_blame(ranks, first);
    if (later != first) fault += text_of("rank ", ranks.rank(), " later got: ", later, '\n');
  }
  barrier();
  return fault;
}

}  // namespace weft::test
