#pragma once

#include <span>

#include "cli/request.h"

namespace weft::cli {

extern const Section display_flags, head_flags;

/// Reads the display file, if one is named, and refuses flags that do not go with it or need one.
void settle_display(Request& request, std::span<const Argument> arguments);

}  // namespace weft::cli
