#include "frame/cell_geometry.h"

#include "core/error.h"

namespace weft {

bool is_interpolated(const Layer& layer) {
  return layer.interpolate.value_or(layer.type == LayerType::isosurface ||
                                    layer.type == LayerType::glyphs);
}

Mesh cell_geometry(const Session&, const PlacedLayer& placed, std::span<const FieldChoice>, Purpose) {
  fail("this version of weft extracts no surfaces from {}", placed.data.path());
}

}  // namespace weft
