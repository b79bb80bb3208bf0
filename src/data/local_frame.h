#pragma once

#include <string>

#include "core/geometry.h"
#include "data/field.h"

namespace weft {

/// Of the finite points among `coordinates`, which are three float32 or float64 each, on the host.
/// Sets `holes` if there are others.
[[nodiscard]] Bounds finite_bounds(const Field& coordinates, bool& holes);

/// A frame in which the data is near the origin and of a size near 1. Its scale is a power of two,
/// and it shifts only what is further off than its own size, so float32 input loses no bit.
[[nodiscard]] Affine local_frame(const Bounds& bounds, ValueType stored, const std::string& path);

}  // namespace weft
