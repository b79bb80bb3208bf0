#pragma once

// For programs that show users' words, such as names of files and fields, as weft's messages do.

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Advice for a name that is not among `known`: the nearest one, then the list. Starts a new line.
[[nodiscard]] std::string suggest(std::string_view name, const std::vector<std::string>& known);

/// ASCII only.
[[nodiscard]] std::string lower_case(std::string_view text);

/// The characters of UTF-8 text. Each byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::u32string decode_utf8(std::string_view text);

/// One line that is safe to show: control characters and stray bytes are spelled as \xNN.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace weft
