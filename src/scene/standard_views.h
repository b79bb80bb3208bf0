#pragma once

#include <string>
#include <vector>

namespace weft {

/// Those that set_standard_view() takes.
[[nodiscard]] std::vector<std::string> standard_view_names();

}  // namespace weft
