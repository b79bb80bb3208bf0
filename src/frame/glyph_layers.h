#pragma once

#include "frame/placed_layer.h"

namespace weft {

/// This rank's arrows of a grid or of cells, on the session's device. Collective.
[[nodiscard]] Mesh glyph_geometry(const Session& session, const PlacedLayer& placed,
                                  std::span<const FieldChoice> carried);

}  // namespace weft
