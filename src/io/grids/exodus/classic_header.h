#pragma once

#include <string>

namespace weft::grids {

/// If the file is in one of netCDF's classic formats: throws unless its header is whole and all the
/// values that it promises are there. The library would read zeros for those that are not.
void check_classic_header(const std::string& path);

}  // namespace weft::grids
