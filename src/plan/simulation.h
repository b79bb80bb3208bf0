#pragma once

// SimGrid has one engine a process, prints, and ends the process on an error. So it runs in a
// program of its own, lib/weft/simulate, which reads a Trial and writes a composite::Cost.

#include <array>

#include "composite/cost.h"
#include "weft/plan.h"

namespace weft::plan {

struct Trial {
  int ranks;
  std::array<char, 32> schedule;
  Images images;
  Machine machine;
  unsigned time_limit;  ///< Seconds; 0 is none.
};

/// Throws an Error that says why, if it gives no answer.
[[nodiscard]] composite::Cost simulate(const Trial& trial);

}  // namespace weft::plan
