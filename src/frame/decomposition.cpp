#include "frame/decomposition.h"

#include <algorithm>
#include <cmath>

#include "weft/text.h"

namespace weft {
namespace {

/// About as many groups as a group has ranks, and all alike if that can be had.
int hybrid_groups(int ranks) {
  const int most = std::max(2, static_cast<int>(std::sqrt(ranks)));
  for (int groups = most; groups > most / 2; --groups)
    if (ranks % groups == 0) return groups;
  return most;
}

}  // namespace

std::vector<std::string> decomposition_names() {
  return {"auto", "sort-last", "sort-first", "sort-middle", "time", "pixel", "hybrid", "stereo"};
}

Decomposition decomposition_of(const Options& options) {
  const std::vector<std::string> names = decomposition_names();
  const auto found = std::ranges::find(names, options.decomposition);
  if (found == names.end())
    fail_usage("there is no decomposition '{}'{}", options.decomposition,
               suggest(options.decomposition, names));
  return static_cast<Decomposition>(found - names.begin());
}

Grouping grouping_for(const Options& options, int ranks) {
  if (options.groups < 0) fail_usage("there must be 1 group or more, not {}", options.groups);
  int usual = ranks;
  switch (decomposition_of(options)) {
    case Decomposition::automatic:
    case Decomposition::sort_last:
    case Decomposition::sort_middle:
      if (options.groups > 1)
        fail_usage(
            "{} groups need a decomposition that copies the data, not '{}'\n  Try --decomposition "
            "hybrid.",
            options.groups, options.decomposition);
      return {ranks, 1};
    case Decomposition::hybrid: usual = hybrid_groups(ranks); break;
    case Decomposition::stereo: usual = 2; break;
    case Decomposition::sort_first:
    case Decomposition::time:
    case Decomposition::pixel: break;
  }
  return {ranks, std::min(options.groups > 0 ? options.groups : usual, ranks)};
}

void in_group(const Session& session, const std::function<void()>& work) {
  if (session.world)
    session.ranks.together_as_group(work);
  else
    work();
}

void in_all_groups(const Session& session, const std::function<void()>& work) {
  if (!session.world) return work();
  session.world->check_in();
  session.world->together([&] { in_group(session, work); });
}

}  // namespace weft
