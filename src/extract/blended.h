#pragma once

#include <type_traits>

#include "data/value_type.h"

namespace weft {

/// The floating-point type for values between those of type T.
template <class T>
using Blended = std::conditional_t<(sizeof(T) < 4 || std::is_same_v<T, float>), float, double>;

[[nodiscard]] constexpr ValueType blended_type(ValueType type) {
  return size_of(type) < 4 || type == ValueType::float32 ? ValueType::float32 : ValueType::float64;
}

/// The value a `part` of the way from `from` to `to`.
template <class T>
WEFT_INLINE double blend(T from, T to, double part) {
  const auto a = static_cast<double>(from);
  const auto b = static_cast<double>(to);
  return a == b ? a : a + (b - a) * part;
}

}  // namespace weft
