#pragma once

#include "io/source.h"

namespace weft {

// Each reads the header and checks it against the size of the data. open_source() checks the
// geometry.
[[nodiscard]] Source open_nrrd(const DataSpec& spec);
[[nodiscard]] Source open_metaimage(const DataSpec& spec);
[[nodiscard]] Source open_nifti(const DataSpec& spec);
[[nodiscard]] Source open_raw(const DataSpec& spec);

}  // namespace weft
