#pragma once

// Results in the forms that other programs and languages read.

#include <cstddef>
#include <string>
#include <vector>

#include "weft/picture.h"

namespace weft {

struct Description;

/// The bytes of a PNG file.
[[nodiscard]] std::vector<std::byte> png_of(const Picture& picture);

/// One JSON object, as `weft info --json` prints it for the data at `path`.
[[nodiscard]] std::string description_to_json(const std::string& path, const Description& data);

}  // namespace weft
