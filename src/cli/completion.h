#pragma once

#include <span>
#include <string>

namespace weft::cli {

/// What could stand for the last of `words`, which follow the program's name: a line each, with a
/// tab before its help. Empty leaves it to the shell, which offers files.
[[nodiscard]] std::string completions(std::span<const std::string> words);

}  // namespace weft::cli
