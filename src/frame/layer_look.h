#pragma once

// A layer's look is those of its keys that leave its geometry and its values as they are.

#include "weft/scene.h"

namespace weft {

void copy_surface_look(const Layer& from, Layer& to);
void copy_volume_look(const Layer& from, Layer& to);

/// `layer` with the whole look, and the `data` key, of `look`.
[[nodiscard]] Layer with_look(Layer layer, const Layer& look);

}  // namespace weft
