#pragma once

#include "cli/console.h"
#include "cli/request.h"

namespace weft::cli {

/// How many times the request goes through: 0 unless it asks for all, of data that has some.
/// Collective.
[[nodiscard]] std::size_t count_steps(Communicator& ranks, const Request& request);

/// Draws the request's picture, numbered pictures or movie. Collective.
void make_film(Communicator& ranks, const Request& request, Console& console);

}  // namespace weft::cli
