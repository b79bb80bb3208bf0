#pragma once

#include <string>
#include <vector>

#include "render/color_scale.h"

namespace weft {

struct Tick {
  double position;    ///< From 0 at the scale's low end to 1.
  std::string label;  ///< Empty for a minor tick.
};

struct Ticks {
  std::vector<Tick> marks;  ///< Ascending.
  std::string factor;       ///< Such as "×10⁻⁶", if the labels are to be multiplied.
  std::string offset;       ///< Such as "+101325", if that is then to be added.
};

/// Round values with short labels: at least two, and about `most` at most.
[[nodiscard]] Ticks choose_ticks(const ColorScale& scale, int most);

}  // namespace weft
