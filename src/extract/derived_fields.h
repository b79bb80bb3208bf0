#pragma once

#include "data/grid.h"

namespace weft {

/// The floating-point type that holds values between those of `type` without loss.
[[nodiscard]] constexpr ValueType blended_type(ValueType type) {
  return size_of(type) < 4 || type == ValueType::float32 ? ValueType::float32 : ValueType::float64;
}

/// The same for C++ types.
template <class T>
using Blended = std::conditional_t<(sizeof(T) < 4 || std::is_same_v<T, float>), float, double>;

/// One component, or the magnitude, of a field as a scalar field. A component keeps its type. Host
/// only.
[[nodiscard]] Field scalar_of(const Field& field, int component);

/// Gives each of brick.stored_points() the mean of the cells that touch it. Host only.
[[nodiscard]] Field cells_to_points(const Brick& brick, const Field& cell_field);

}  // namespace weft
