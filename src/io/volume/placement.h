#pragma once

#include <memory>

#include "io/source.h"

namespace weft {

/// `source` with the spec's spacing and origin, and with a direction for each axis of one point
/// that has none. Throws unless the geometry is then finite and invertible and the value scaling
/// usable.
[[nodiscard]] std::unique_ptr<VolumeSource> placed(std::unique_ptr<VolumeSource> source,
                                                   const DataSpec& spec);

}  // namespace weft
