#pragma once

#include <array>
#include <string_view>

namespace weft {

/// What VTK's XML files call each ValueType.
inline constexpr std::array<std::string_view, 10> xml_type_names{
    "UInt8", "Int8", "UInt16", "Int16", "UInt32", "Int32", "UInt64", "Int64", "Float32", "Float64"};

}  // namespace weft
