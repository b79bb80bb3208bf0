#pragma once

#include "io/source.h"

namespace weft {

/// Whether `folder` has the folders of a case, even if not yet a mesh.
[[nodiscard]] bool is_openfoam_case(const std::string& folder);

// These take a case's folder, or any file in it such as case.foam.
/// See survey().
[[nodiscard]] std::string survey_foam(const DataSpec& spec);
[[nodiscard]] Source open_surveyed_foam(const DataSpec& spec, std::string_view survey);
[[nodiscard]] Source open_foam(const DataSpec& spec);

}  // namespace weft
