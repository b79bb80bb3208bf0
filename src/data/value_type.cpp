#include "data/value_type.h"

#include <algorithm>
#include <array>

#include "core/names.h"

namespace weft {
namespace {
constexpr std::array<std::string_view, 10> names{"uint8", "int8",   "uint16", "int16",   "uint32",
                                                 "int32", "uint64", "int64",  "float32", "float64"};
}

std::string_view name_of(ValueType type) { return names[static_cast<int>(type)]; }

std::optional<ValueType> value_type_named(std::string_view name) {
  const std::string lower = lower_case(name);
  if (lower == "float") return ValueType::float32;
  if (lower == "double") return ValueType::float64;
  const auto* found = std::ranges::find(names, lower);
  if (found == names.end()) return std::nullopt;
  return static_cast<ValueType>(found - names.begin());
}

}  // namespace weft
