#pragma once

// The legacy .vtk format, versions 1.0 to 5.1.

#include "io/vtk/data_set.h"

namespace weft {

[[nodiscard]] bool is_legacy_vtk(InputFile& file);

/// The word after DATASET, in lower case.
[[nodiscard]] std::string legacy_vtk_kind(InputFile& file);

[[nodiscard]] VtkDataSet describe_legacy_vtk(InputFile& file);

}  // namespace weft
