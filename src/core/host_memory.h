#pragma once

// What the system says of memory, in bytes.

#include <string>

namespace weft::memory {

struct Use {
  double now = 0;
  double peak = 0;
};

/// The pages of this process that are in memory; zeros if the system does not tell.
[[nodiscard]] Use resident();

/// What each of `sharers` processes of this machine can still take: the least that the machine, the
/// control groups of a container or a batch job, and the process's own limits leave. 0 if unknown.
/// `root` stands for "/".
[[nodiscard]] double available(int sharers, const std::string& root = "");

}  // namespace weft::memory
