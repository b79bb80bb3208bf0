#pragma once

// Which side of a cell's faces is the outside.

#include "io/listed/cell_shapes.h"
#include "io/listed/coordinates.h"

namespace weft::listed {

/// Reverses faces in a polyhedron's entry until all turn the same way, which writers need not see
/// to.
void align_faces(std::span<std::uint32_t> entry);

/// Six times the volume, negative if the faces go clockwise from outside.
[[nodiscard]] double polyhedron_volume(Points entry, const Coordinates& coordinates);

/// Positive if the faces of a solid with this entry go anticlockwise from outside, negative if not.
[[nodiscard]] inline double handedness(const Shape& shape, Points entry,
                                       const Coordinates& coordinates) {
  if (shape.kind == Shape::polyhedron) return polyhedron_volume(entry, coordinates);
  // The section at half height has an area even where the base or the top has collapsed.
  std::array<Vec3, 6> section;
  Vec3 rise{0, 0, 0}, area{0, 0, 0};
#pragma GCC unroll 6
  for (int i = 0; i < shape.sides; ++i) {
    const Vec3 base = coordinates[entry[shape.base[i]]], top = coordinates[entry[shape.top[i]]];
    section[i] = base + top;
    rise = rise + (top - base);
    if (i >= 2) area = area + cross(section[i - 1] - section[0], section[i] - section[0]);
  }
  return dot(area, rise);
}

}  // namespace weft::listed
