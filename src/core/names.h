#pragma once

#include <string>

#include "weft/text.h"

namespace weft {

/// Whether `name` is `pattern`, or fits it as a shell's wildcard.
[[nodiscard]] bool matches(const std::string& pattern, const std::string& name);

}  // namespace weft
