#pragma once

#include <chrono>

#include "core/gpu.h"
#include "core/trace.h"

namespace weft {

/// The milliseconds of a rank's frame that are balanced, without any waiting for other ranks.
struct Effort {
  double surfaces = 0, bricks = 0, caller = 0;
};

/// Adds its lifetime to a sum of milliseconds.
class Stopwatch {
 public:
  explicit Stopwatch(double& sum) : sum_(sum) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    sum_ += std::chrono::duration<double, std::milli>(Trace::Clock::now() - start_).count();
  }

 private:
  double& sum_;
  Trace::Clock::time_point start_ = Trace::Clock::now();
};

/// Times the drawing of a frame.
struct EffortMeter {
  /// A GPU's work is only queued, and would else be counted as merging.
  bool waits_for_gpu = false;
  Effort effort;

  /// Work without a `kind` cannot move to another rank.
  template <class Work>
  void count(double Effort::*kind, const Work& work) {
    double uncounted = 0;
    const Stopwatch watch(kind ? effort.*kind : uncounted);
    work();
    if (waits_for_gpu) gpu::finish();
  }
};

}  // namespace weft
