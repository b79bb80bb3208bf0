#pragma once

#include "core/vec.h"

namespace weft {

/// Unit vectors of view space. As they are here, the view looks the way of the camera.
struct Lamps {
  Vec3f key{-0.39f, 0.55f, -0.738512f};              ///< To the key light: above and to the left.
  Vec3f halfway{-0.209152f, 0.294958f, -0.932339f};  ///< Between that and the way to the camera.
};

}  // namespace weft
