#pragma once

// What the lines of an OBJ file say, read on threads.

#include <string>
#include <vector>

#include "io/input_file.h"
#include "io/mesh/polygon_mesh.h"

namespace weft {

struct ObjFile {
  PolygonMesh mesh;  ///< With coordinates, vertex colours, cells and patches.
  Buffer<Vec2f> uvs;
  Buffer<Vec3f> normals;
  /// Per polygon corner, if there are uvs or normals: the number of its uv in the low half, and of
  /// its normal in the high half. They count from 1, and 0 is none. Checked.
  Buffer<std::uint64_t> corner_keys;
  std::vector<std::string> material_libraries;
  std::vector<PatchStart> material_runs;
};

[[nodiscard]] ObjFile read_obj_statements(InputFile& file);

}  // namespace weft
