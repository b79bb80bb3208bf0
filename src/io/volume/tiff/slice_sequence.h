#pragma once

#include <string>
#include <vector>

#include "weft/data_spec.h"

namespace weft {

/// The TIFF files of a folder that are its slices, in order; never empty. Throws if their names
/// leave a doubt, or skip a number while the spec has no spacing.
[[nodiscard]] std::vector<std::string> slice_sequence(const DataSpec& spec);

}  // namespace weft
