#pragma once

#include <filesystem>
#include <functional>

#include "weft/scene.h"

namespace weft {

/// Replaces the path of each of those that is a file or a folder.
void move_paths(Scene& scene,
                const std::function<std::filesystem::path(const std::filesystem::path&)>& move);

}  // namespace weft
