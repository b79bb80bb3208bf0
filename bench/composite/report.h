#pragma once

#include "race.h"

namespace weft::bench {

/// Prints one entrant's result, as a line of text or of JSON.
void print_result(std::string_view case_name, const std::string& entrant, const Result& result,
                  bool json);

/// Collective. Rank 0 prints each rank's medians, phase by phase, if the entrant has statistics.
void print_statistics(Communicator& ranks, const Result& result);

}  // namespace weft::bench
