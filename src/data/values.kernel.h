#pragma once

// Stored values of any type, in loops that the compiler turns into vector code.

#include <limits>
#include <type_traits>

#include "core/lanes.h"

namespace weft::WEFT_TARGET {

template <class T>
inline constexpr T least_of = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T greatest_of = std::numeric_limits<T>::max();

template <class T>
WEFT_KERNEL bool is_finite(T value) {
  if constexpr (std::is_same_v<T, float>) return __builtin_fabsf(value) <= greatest_of<T>;
  if constexpr (std::is_same_v<T, double>) return __builtin_fabs(value) <= greatest_of<T>;
  return true;
}

}  // namespace weft::WEFT_TARGET
