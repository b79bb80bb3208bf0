#pragma once

#include "cli/console.h"
#include "cli/request.h"

namespace weft::cli {

extern const Section plan_flags, machine_flags, work_flags;

void make_plan(Communicator& ranks, const Request& request, Console& console);

}  // namespace weft::cli
