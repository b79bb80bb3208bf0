#pragma once

// Outlines: a few thousand points, in the world, whose convex hull is a close fit around some data.
// They do not depend on the partition. The functions are collective, and read host memory.

#include <vector>

#include "data/grid.h"
#include "data/mesh.h"
#include "weft/communicator.h"

namespace weft {

/// The mesh lies within `bounds`.
[[nodiscard]] std::vector<Vec3> outline_of(Communicator& ranks, const Mesh& mesh,
                                           const Bounds& bounds);

/// Of the `positions` that are `used`, which `to_world` puts within `bounds`.
[[nodiscard]] std::vector<Vec3> outline_of(Communicator& ranks, std::span<const Vec3f> positions,
                                           std::span<const std::uint8_t> used,
                                           const Affine& to_world, const Bounds& bounds);

/// Of the places where a scalar point field exceeds `limit`.
[[nodiscard]] std::vector<Vec3> outline_above(Communicator& ranks, const Brick& brick,
                                              const Field& field, double limit);

}  // namespace weft
