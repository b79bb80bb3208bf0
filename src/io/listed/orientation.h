#pragma once

// Which side of a cell's faces is the outside.

#include "io/listed/cell_shapes.h"
#include "io/listed/coordinates.h"

namespace weft::listed {

/// Reverses faces in a polyhedron's entry until all turn the same way, which writers need not see
/// to.
void align_faces(std::span<std::uint32_t> entry);

/// Positive if the faces of a solid with this entry go anticlockwise from outside, negative if not.
[[nodiscard]] double handedness(const Shape& shape, Points entry, const Coordinates& coordinates);

}  // namespace weft::listed
