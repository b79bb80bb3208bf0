#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/inline.h"

namespace weft {

enum class ValueType { uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64 };

WEFT_INLINE constexpr int size_of(ValueType type) {
  switch (type) {
    case ValueType::uint8:
    case ValueType::int8: return 1;
    case ValueType::uint16:
    case ValueType::int16: return 2;
    case ValueType::uint32:
    case ValueType::int32:
    case ValueType::float32: return 4;
    default: return 8;
  }
}

/// Calls `use(T{})` with the C++ type that `type` stands for.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Use>
WEFT_INLINE decltype(auto) with_type(ValueType type, Use&& use) {
  switch (type) {
    case ValueType::uint8: return use(std::uint8_t{});
    case ValueType::int8: return use(std::int8_t{});
    case ValueType::uint16: return use(std::uint16_t{});
    case ValueType::int16: return use(std::int16_t{});
    case ValueType::uint32: return use(std::uint32_t{});
    case ValueType::int32: return use(std::int32_t{});
    case ValueType::uint64: return use(std::uint64_t{});
    case ValueType::int64: return use(std::int64_t{});
    case ValueType::float32: return use(float{});
    default: return use(double{});
  }
}

[[nodiscard]] std::string_view name_of(ValueType type);

/// The inverse of name_of(); also takes "float" and "double", and any letter case.
[[nodiscard]] std::optional<ValueType> value_type_named(std::string_view name);

}  // namespace weft
