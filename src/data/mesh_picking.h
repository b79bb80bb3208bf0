#pragma once

// Copies what a host mesh holds for some of its vertices or primitives.

#include <span>

#include "data/mesh.h"

namespace weft {

/// No geometry yet, but the same place and the same list of fields.
[[nodiscard]] Mesh empty_like(const Mesh& mesh);

/// Gives `to` the positions, normals, colours, texture coordinates and point fields of the listed
/// vertices. It has the same list of fields as `from`, and may be `from`.
void pick_vertices(const Mesh& from, std::span<const std::uint32_t> which, Mesh& to);

/// The same for the colours and cell fields of primitives.
void pick_primitives(const Mesh& from, std::span<const std::uint32_t> which, Mesh& to);

}  // namespace weft
