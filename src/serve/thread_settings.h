#pragma once

#include <cfenv>

namespace weft::serve {

/// Puts back, when it goes, what a solver has set for its thread and weft sets otherwise.
///
/// Solvers trap floating-point exceptions or flush tiny numbers to zero, and weft computes with
/// NaN. And weft may draw on another GPU than the solver's.
class ThreadSettings {
 public:
  /// Meanwhile, arithmetic is the default one. Threads that start inherit that.
  ThreadSettings();
  /// Meanwhile, all is as it was before `outer`.
  explicit ThreadSettings(const ThreadSettings* outer);
  ThreadSettings(const ThreadSettings&) = delete;
  ThreadSettings& operator=(const ThreadSettings&) = delete;
  ~ThreadSettings() { restore(); }

 private:
  void restore() const;

  std::fenv_t arithmetic_{};
  void* gpu_context_ = nullptr;
};

}  // namespace weft::serve
