#pragma once

#include <string>
#include <vector>

#include "io/volume/dicom/pixels.h"

namespace weft::dicom {

/// The images of a folder's one series, or of the series that a file is part of; all of one shape.
/// Never empty.
[[nodiscard]] std::vector<Image> read_series(const std::string& path);

}  // namespace weft::dicom
