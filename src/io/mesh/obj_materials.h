#pragma once

#include <map>
#include <string>

#include "io/mesh/polygon_mesh.h"

namespace weft {

struct ObjMaterial {
  Rgba8 color = unpainted;
  std::string texture_name;  ///< As written, with any options.
  std::string texture_path;  ///< Empty if there is none, or it was not found.
};

using ObjMaterials = std::map<std::string, ObjMaterial, std::less<>>;

/// Adds the materials in the files that an `mtllib` line of the OBJ file at `owner` names. OBJ
/// files often travel without them, so it only returns false if one is missing.
[[nodiscard]] bool read_obj_materials(const std::string& owner, std::string_view names,
                                      ObjMaterials& materials);

}  // namespace weft
