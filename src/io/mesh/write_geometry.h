#pragma once

#include <span>
#include <string>

#include "data/mesh.h"

namespace weft {

/// In a .vtp file, segments that follow each other are one polyline if they have the same number
/// in this cell field.
inline constexpr const char* polyline_field = "SeedIds";

/// Throws unless write_geometry() knows the extension of `path` and could create the file.
void check_geometry_path(const std::string& path);

/// Writes host meshes as one, in world space, to .vtp, .ply, .stl or .obj. `layers[i]` holds the
/// ranks' pieces of layer i, whose shared vertices are welded. Fields that a layer lacks are NaN.
void write_geometry(std::span<const std::vector<Mesh>> layers, const std::string& path);

}  // namespace weft
