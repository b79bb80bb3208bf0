#pragma once

#include "io/source.h"

namespace weft {

/// Whether `folder` has the folders of a case, even if not yet a mesh.
[[nodiscard]] bool is_openfoam_case(const std::string& folder);

/// A case's folder, or any file in it such as case.foam.
[[nodiscard]] Source open_foam(const DataSpec& spec);

}  // namespace weft
