#include "io/mesh/mesh_readers.h"
#include "io/plugin.h"

namespace weft {

Source open_gltf(const DataSpec& spec) { return open_with_plugin("gltf", "TinyGLTF", spec); }

}  // namespace weft
