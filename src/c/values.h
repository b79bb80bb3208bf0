#pragma once

// The C structs as their C++ twins and back. What only C can get wrong, such as a number that is
// none of an enum's, throws here; the compositor checks the rest.

#include "weft/compositor.h"
#include "weft/weft.h"

namespace weft::c {

[[nodiscard]] Memory memory_from_c(weft_memory memory);
[[nodiscard]] CompositorOptions from_c(const weft_options& options);
[[nodiscard]] PartialImage from_c(const weft_image& image);
[[nodiscard]] DeepImage from_c(const weft_deep_image& image);
[[nodiscard]] Frame from_c(const weft_frame& frame, int rank_count);

[[nodiscard]] weft_rect to_c(const Rect& rect);
[[nodiscard]] weft_output_image to_c(const OutputImage& image);
[[nodiscard]] weft_statistics to_c(const CompositeStatistics& statistics);

}  // namespace weft::c
