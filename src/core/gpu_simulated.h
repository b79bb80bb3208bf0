#pragma once

#include <cstddef>

namespace weft::gpu {

/// Opens the simulated GPU's memory while it lives. Throws if the arguments of the kernel that is
/// about to run hold a pointer to any other memory.
class Visit {
 public:
  Visit(const void* arguments, std::size_t bytes);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();
};

}  // namespace weft::gpu
