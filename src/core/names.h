#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Advice for a name that is not among `known`: the nearest one, then the list. Starts a new line.
[[nodiscard]] std::string suggest(std::string_view name, const std::vector<std::string>& known);

/// Whether `name` is `pattern`, or fits it as a shell's wildcard.
[[nodiscard]] bool matches(const std::string& pattern, const std::string& name);

/// ASCII only.
[[nodiscard]] std::string lower_case(std::string_view text);

}  // namespace weft
