#include "composite/strategy.h"
#include "trials.h"

namespace weft::bench {

nlohmann::json time_schedules(int ranks) {
  constexpr Extent size{3840, 2160};
  const composite::Freight freight{ranks, size.height, 8.0 * size.pixels(), 4.0 * size.pixels()};
  nlohmann::json slowest;
  for (const std::string& name : compositor_names()) {
    const composite::Algorithm* named = composite::algorithm_named(name);
    if (named && !named->is_short(ranks)) continue;
    double ms = 0;
    for (const int me : {0, 1, ranks / 3, ranks / 2, ranks - 1})
      ms = std::max(ms, median_ms(21, [&] {
                      composite::Strategy strategy;
                      composite::Schedule schedule;
                      strategy.reset(ranks);
                      strategy.choose(named, freight, 0);
                      strategy.plan(me, schedule);
                    }));
    slowest[name] = ms;
  }
  return slowest;
}

}  // namespace weft::bench
