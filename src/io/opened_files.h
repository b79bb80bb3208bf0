#pragma once

// The pictures that readers have opened in this process: an input can name some as its textures.

#include <string>

namespace weft {

/// Files with other names are passed over, as a long film reads them without end.
void remember_opened(const std::string& path);

}  // namespace weft
