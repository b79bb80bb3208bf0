#pragma once

// What scene files and display files have in common.

#include <string>
#include <string_view>

#include "scene/json_node.h"

namespace weft {

inline constexpr std::size_t most_json_megabytes = 4;

/// `kind` is a word for errors, such as "scene".
[[nodiscard]] std::string read_json_text(const std::string& path, std::string_view kind);

/// Throws if the document has a "version" above `newest`.
void check_version(const JsonNode& root, int newest);

}  // namespace weft
