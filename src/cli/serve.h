#pragma once

#include "cli/console.h"
#include "cli/request.h"

namespace weft::cli {

/// Collective. Serves until Ctrl-C.
void serve(Communicator& ranks, const Request& request, Console& console);

}  // namespace weft::cli
