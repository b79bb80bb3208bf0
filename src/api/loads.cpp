#include <algorithm>
#include <cmath>

#include "api/renderer_state.h"
#include "api/tasks.h"
#include "core/error.h"
#include "weft/load.h"

namespace weft {

double imbalance(std::span<const RankLoad> loads) {
  double most = 0, sum = 0;
  for (const RankLoad& load : loads) {
    most = std::max(most, load.render_ms + load.caller_ms);
    sum += load.render_ms + load.caller_ms;
  }
  return sum > 0 ? most * static_cast<double>(loads.size()) / sum : 1;
}

void add_load(const Session& session, double milliseconds) {
  if (!std::isfinite(milliseconds) || milliseconds < 0)
    fail_usage("a load must be 0 or more milliseconds, not {}", milliseconds);
  session.load_book->caller_ms += milliseconds;
}

void Renderer::add_load(double milliseconds) { weft::add_load(state_->session, milliseconds); }

std::vector<RankLoad> Renderer::loads() {
  const Session& session = state_->session;
  std::vector<RankLoad> loads;
  session.all_ranks().together(
      [&] { session.all_ranks().all_gather(session.load_book->last, loads); });
  return loads;
}

}  // namespace weft
