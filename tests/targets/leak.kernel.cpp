// The two ways in which a kernel file can make an older CPU run its instructions.

#include <cstdlib>

#include "core/kernel.h"

namespace weft {
// The linker keeps one copy of this for all targets.
[[gnu::noinline]] inline int shared_helper(int value) { return value * 3; }
}  // namespace weft

namespace weft::WEFT_TARGET {
// This is computed before main(), on any CPU.
int set_at_start = shared_helper(std::rand());
}  // namespace weft::WEFT_TARGET
