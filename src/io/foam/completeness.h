#pragma once

#include "io/foam/case_copy.h"

namespace weft::foam {

/// Whether every subdomain has each of the time's files, and each file its end. OpenFOAM leaves no
/// mark when it has finished, so files that the time before had are also waited for, for a while.
/// It looks at one of `parts` shares of the subdomains.
[[nodiscard]] bool is_written(const CaseCopy& copy, const TimeFolder& time, int part, int parts);

}  // namespace weft::foam
