#pragma once

#include <functional>
#include <string>

namespace weft::foam {

/// Tells whether a whole name matches a quoted key. Empty if that is not a regular expression.
[[nodiscard]] std::function<bool(const std::string&)> pattern_of(std::string key);

}  // namespace weft::foam
