#pragma once

#include <span>

#include "io/source.h"

namespace weft {

/// The same grid with more fields after its own, such as "Q(U)". They are worked out as they are
/// read.
[[nodiscard]] std::unique_ptr<VolumeSource> with_derived(std::unique_ptr<VolumeSource> source,
                                                         std::span<const std::string> names,
                                                         const std::string& path);

}  // namespace weft
