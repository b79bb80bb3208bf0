#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "data/mesh.h"

namespace weft {

/// Decodes a PNG or JPEG image. Errors call it `name`.
[[nodiscard]] Texture decode_texture(std::string_view bytes, const std::string& name);

[[nodiscard]] Texture read_texture(const std::string& path);

/// Finds the file that the file at `owner` calls `name`. The name may have been written on Windows,
/// or for the folders of another machine.
[[nodiscard]] std::optional<std::string> find_companion(const std::string& owner,
                                                        std::string_view name);

}  // namespace weft
