#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/commands.h"

namespace weft::cli {

struct CommandLine {
  std::vector<Argument> arguments;  ///< In the order typed.
  std::string help;                 ///< If it was asked for; there are then no arguments.
};

/// Splits the words after the command's name into inputs and flags. Throws UsageError.
[[nodiscard]] CommandLine parse_command_line(const Command& command,
                                             std::span<const std::string> words);

}  // namespace weft::cli
