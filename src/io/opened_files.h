#pragma once

// The files that readers have opened in this process. An input can name others, such as textures.

#include <string>

namespace weft {

void remember_opened(const std::string& path);

/// Also true of another name for such a file.
[[nodiscard]] bool was_opened(const std::string& path);

}  // namespace weft
