#pragma once

#include "io/vtk/data_set.h"

namespace weft {

[[nodiscard]] VtkDataSet describe_xml_image(InputFile& file);
[[nodiscard]] VtkDataSet describe_xml_poly_data(InputFile& file);

}  // namespace weft
