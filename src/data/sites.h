#pragma once

#include <cstdint>

#include "core/buffer.h"
#include "core/vec.h"

namespace weft {

using SiteIndex = Vector3<std::int32_t>;

/// Some of a lattice's fluid sites, in any order. Each is a cell: the cube around its centre.
struct Sites {
  Buffer<SiteIndex> indices;
  /// Optional, for each site: two bits a face, from -x, +x up to +z. Each is 0, or 1 plus the patch
  /// that the face belongs to if no fluid lies beyond it.
  Buffer<std::uint16_t> patches;
};

}  // namespace weft
