#pragma once

#include <filesystem>
#include <functional>

#include "weft/scene.h"

namespace weft {

/// The scene's data and that of its layers, each once.
[[nodiscard]] std::vector<DataSpec> data_of(const Scene& scene);

/// Replaces the path of each of those that is a file or a folder.
void move_paths(Scene& scene,
                const std::function<std::filesystem::path(const std::filesystem::path&)>& move);

}  // namespace weft
