#pragma once

// Slices and contours of a mesh's triangles are lines. They carry all the mesh's fields.

#include <span>

#include "data/mesh.h"

namespace weft {

/// The mesh is on the host, and the plane in its world space.
[[nodiscard]] Mesh mesh_slice(const Mesh& mesh, const Vec3& origin, const Vec3& normal);

/// The mesh is on the host, and `field` is one of its point fields.
[[nodiscard]] Mesh mesh_contour(const Mesh& mesh, const Field& field, int component,
                                std::span<const double> values);

}  // namespace weft
