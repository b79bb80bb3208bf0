#pragma once

#include "core/output_file.h"
#include "weft/picture.h"

namespace weft {

/// RGB if every pixel is opaque, else RGBA.
void encode_png(const Picture& picture, OutputFile& file);

/// Ignores alpha.
void encode_jpeg(const Picture& picture, OutputFile& file);

[[nodiscard]] bool is_opaque(const Picture& picture);

}  // namespace weft
