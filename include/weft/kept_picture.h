#pragma once

#include <memory>

#include "weft/picture.h"

namespace weft {

/// The pixels of a picture that a renderer has just returned, as the caller's own: later calls
/// leave them alone, and they outlive the renderer. Where it can, the renderer parts with them
/// instead of their being copied. Null for an empty picture.
[[nodiscard]] std::shared_ptr<Rgba8[]> keep(const Picture& picture);

}  // namespace weft
