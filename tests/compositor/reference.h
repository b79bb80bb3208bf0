#pragma once

#include <string>

#include "trial.h"

namespace weft::test {

/// Merges each pixel of `area` on its own, rank after rank, and describes the first that `image`
/// has wrong or that is not empty outside `drawn`. Empty if there is none.
[[nodiscard]] std::string first_wrong_pixel(const Shot& shot, const OutputImage& image,
                                            Memory memory, const Rect& area, const Rect& drawn);

}  // namespace weft::test
