#pragma once

#include <functional>
#include <optional>

#include "extract/cells/samples.h"

namespace weft {

/// Arrows stand on a lattice in world space, so no partition or numbering moves them.
struct GlyphLayout {
  struct Plane {
    Vec3 origin, normal;
  };
  Bounds bounds;               ///< Of all ranks' cells.
  std::optional<Plane> plane;  ///< Without one, the lattice fills the bounds.
  int count = 1000;            ///< About so many arrows in all.
  double scale = 1;            ///< At 1, a vector of length `longest` spans the lattice's step.
  double longest = 1;
};

/// Gives all ranks the same. The first field is the vectors, with three components.
using Sampler = std::function<Samples(std::span<const Vec3> positions)>;

/// The arrows at the positions that `rank` holds, with normals, in a mesh with that `to_world`.
/// Each further field of the samples becomes a point field that is constant over an arrow.
[[nodiscard]] Mesh glyphs_of(int rank, Device device, const Affine& to_world,
                             const GlyphLayout& layout, const Sampler& sample);

}  // namespace weft
