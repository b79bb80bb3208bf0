#pragma once

#include <cstddef>

namespace weft::gpu {

/// Opens the simulated GPU's memory while it lives. Throws if the arguments of the kernel that is
/// about to run hold a pointer to any other memory.
class Visit {
 public:
  Visit(const void* arguments, std::size_t bytes);
  template <class Job>
  explicit Visit(Job job) : Visit(without_padding(&job), sizeof job) {}
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

 private:
  /// Padding may hold half of an old pointer, which would pass for a whole one.
  template <class Job>
  static const Job* without_padding(Job* job) {
#ifndef __clang__
    __builtin_clear_padding(job);
#endif
    return job;
  }
};

}  // namespace weft::gpu
