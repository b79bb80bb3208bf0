#pragma once

#include "cli/console.h"
#include "cli/request.h"

namespace weft::cli {

/// Writes the values at the request's points and lines as CSV. Collective.
void probe(Communicator& ranks, const Request& request, Console& console);

}  // namespace weft::cli
