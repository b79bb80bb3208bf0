#pragma once

#include "io/source.h"

namespace weft {

/// Makes floating-point values NaN where the image's vtkGhostType array hides their point or cell.
[[nodiscard]] std::unique_ptr<VolumeSource> with_blanking(std::unique_ptr<VolumeSource> image);

}  // namespace weft
