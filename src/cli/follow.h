#pragma once

#include <functional>

#include "cli/job.h"

namespace weft::cli {

/// What to do with the steps of a running solver.
struct StepWork {
  /// Collective. If it throws, it may be called again for the same time.
  std::function<void(double time)> make;
  /// After each make() that succeeded.
  std::function<void()> keep;
  /// Keeps what was made, also when a signal or a failure ends the work. Called on any thread, and
  /// perhaps twice.
  std::function<void()> finish;
};

/// Collective. Takes each time of the request's scene, as it appears, until a signal or the idle
/// limit. Throws, after finishing, if a step was broken or none was made.
void follow(Job& job, const StepWork& work);

}  // namespace weft::cli
