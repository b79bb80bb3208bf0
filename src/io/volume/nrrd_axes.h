#pragma once

#include "io/volume/header_text.h"
#include "io/volume/stored_array.h"

namespace weft {

struct NrrdAxes {
  std::vector<ArrayAxis> axes;
  ArrayMeaning meaning;
};

/// Tells space from components and time, and places the samples.
[[nodiscard]] NrrdAxes nrrd_axes(const HeaderFields& fields);

}  // namespace weft
