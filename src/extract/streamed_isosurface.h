#pragma once

#include "extract/grid_surfaces.h"

namespace weft {

/// The triangles of grid_isosurface() for fields on the host, which go through `device` in bricks
/// of about `piece_bytes`. One travels while the last is worked on. The mesh is on the host, and
/// has a vertex on the face between two bricks twice.
[[nodiscard]] Mesh streamed_isosurface(Device device, std::size_t piece_bytes, const Brick& brick,
                                       const Field& field, std::span<const double> values,
                                       CarriedFields carried);

}  // namespace weft
