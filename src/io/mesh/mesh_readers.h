#pragma once

// Each gives a MeshSource; the file is not touched until that is called.

#include "io/source.h"

namespace weft {

[[nodiscard]] Source open_stl(const DataSpec& spec);
[[nodiscard]] Source open_ply(const DataSpec& spec);
[[nodiscard]] Source open_obj(const DataSpec& spec);
/// For .gltf and .glb.
[[nodiscard]] Source open_gltf(const DataSpec& spec);

}  // namespace weft
