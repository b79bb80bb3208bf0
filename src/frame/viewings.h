#pragma once

// From what a caller asks to see to what the kernels draw. Cameras are framed.

#include <span>
#include <vector>

#include "render/annotate/annotations.h"
#include "weft/live.h"

namespace weft {

/// For a scene within `bounds`. Throws if there is nothing to draw, or too much at once.
[[nodiscard]] View view_of(const Viewing& viewing, const Bounds& bounds);

[[nodiscard]] Projection projection_of(const View& view);

/// What of the annotations lies on a viewing's picture, in its pixels.
[[nodiscard]] std::vector<Sticker> stickers_of(const Viewing& viewing,
                                               const Annotations& annotations);

/// Blends those over the whole picture.
void annotate(std::span<Rgba8> pixels, const Viewing& viewing, const Annotations& annotations);

}  // namespace weft
