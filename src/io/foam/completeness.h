#pragma once

#include "io/foam/case_copy.h"

namespace weft::foam {

/// Whether every subdomain has each of the time's files, and each file its end. OpenFOAM leaves no
/// mark when it has finished, so files that the time before had are also waited for, for a while.
[[nodiscard]] bool is_written(const CaseCopy& copy, const TimeFolder& time);

}  // namespace weft::foam
