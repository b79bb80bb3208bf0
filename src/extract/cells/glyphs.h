#pragma once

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

/// This rank's arrows, with normals, on `device`. `vectors` has three components. Each carried
/// field becomes a point field that is constant over an arrow. Collective.
[[nodiscard]] Mesh cell_glyphs(Communicator& ranks, Device device, const ChosenCells& cells,
                               const CellValues& vectors, const GlyphLayout& layout,
                               CarriedValues carried);

}  // namespace weft
