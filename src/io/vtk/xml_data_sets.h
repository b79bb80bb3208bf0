#pragma once

#include "io/vtk/data_set.h"

namespace weft {

[[nodiscard]] VtkDataSet describe_xml_vtk(InputFile& file);

/// For a .pvti. Its first piece is looked into, and tells the fields.
[[nodiscard]] VtkDataSet describe_parallel_image(InputFile& file);

}  // namespace weft
