#pragma once

#include <vector>

#include "weft/rect.h"

namespace weft {

/// What one group of ranks draws of a picture.
struct Portion {
  int group = 0;
  std::vector<Rect> windows;  ///< Some may be empty.
  /// If they differ: only these of the pixels' samples, up to but without the second.
  int first_sample = 0, end_sample = 0;

  [[nodiscard]] bool has_some_samples() const { return first_sample != end_sample; }
};

}  // namespace weft
