#pragma once

// Surfaces of one brick, made on `device`, where the fields lie, and left there for the rasteriser.
// The ranks' meshes together are the same triangles, bit for bit, whatever the partition.

#include <span>

#include "data/grid.h"
#include "data/mesh.h"

namespace weft {

/// Fields over brick.stored(), to be put on the surface in this order: point fields interpolated,
/// cell fields as each triangle's cell has them.
using CarriedFields = std::span<const Field* const>;

/// With normals. `field` is a scalar point field. Cells with a non-finite corner are skipped.
[[nodiscard]] Mesh grid_isosurface(Device device, const Brick& brick, const Field& field,
                                   std::span<const double> values, CarriedFields carried);

/// The plane is in the grid's world space. A plane that lies in a face has one owner.
[[nodiscard]] Mesh grid_slice(Device device, const Brick& brick, const Vec3& origin,
                              const Vec3& normal, CarriedFields carried);

/// This brick's part of the whole grid's outer faces. A flat grid is its own boundary, once.
[[nodiscard]] Mesh grid_boundary(Device device, const Brick& brick, CarriedFields carried);

}  // namespace weft
