#pragma once

#include <string>
#include <string_view>

namespace weft {

/// The characters of UTF-8 text. Each byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::u32string decode_utf8(std::string_view text);

/// One line that is safe to show: control characters and stray bytes are spelled as \xNN.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace weft
