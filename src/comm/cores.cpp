#include "comm/cores.h"

#include <sched.h>

#include <algorithm>

namespace weft {

CoreSet allowed_cores() {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(0, sizeof mask, &mask);
  CoreSet cores;
  for (std::size_t core = 0; core < cores.size(); ++core) cores[core] = CPU_ISSET(core, &mask);
  return cores;
}

int fair_share(std::span<const CoreSet> node, int me) {
  double share = 1e-6;  // so that three thirds make a whole
  for (std::size_t core = 0; core < node[me].size(); ++core) {
    if (!node[me][core]) continue;
    const auto users = std::ranges::count_if(node, [&](const CoreSet& set) { return set[core]; });
    share += 1.0 / static_cast<double>(users);
  }
  return std::max(1, static_cast<int>(share));
}

}  // namespace weft
