#pragma once

#include "cli/commands.h"

namespace weft::cli {

// What --gpus and --gpu-memory do to a request.
void set_gpus(Request& request, std::string_view text);
void set_gpu_memory(Request& request, std::string_view text);

/// Runs a command. A lone process that was given several GPUs runs it on a thread for each.
void run_on_gpus(const Command& command, Communicator& ranks, Request request, Console& console);

}  // namespace weft::cli
