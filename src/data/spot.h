#pragma once

#include "core/vec.h"

namespace weft {

/// All that is drawn of a particle. One whose position is NaN is not drawn.
struct alignas(16) Spot {
  Vec3f position;
  float value;  ///< Of the field that colours it.
};

}  // namespace weft
