#pragma once

// A scene as JSON text, with its paths left as they are.

#include <string>
#include <string_view>

#include "weft/scene.h"

namespace weft {

/// Reads and validates. Errors name the place in the text, but no file.
[[nodiscard]] Scene scene_from_json(std::string_view text);

/// Validates, and writes what differs from the defaults.
[[nodiscard]] std::string scene_to_json(const Scene& scene);

}  // namespace weft
