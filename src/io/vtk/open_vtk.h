#pragma once

#include "io/source.h"

namespace weft {

/// For legacy and XML files. What they say they hold decides, not their extension.
[[nodiscard]] Source open_vtk(const DataSpec& spec);

}  // namespace weft
