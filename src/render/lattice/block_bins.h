#pragma once

#include "data/lattice/site_lattice.h"
#include "render/lattice/ray_jobs.h"
#include "render/view.h"

namespace weft {

/// For each tile of the screen, the blocks whose projected rectangles touch it.
struct BlockBins {
  Rect pixels;  ///< Around all of those, from the corner of a tile to that of a quad.
  std::vector<SeenBlock> blocks;
  std::vector<std::uint32_t> starts, lists;  ///< As in CastLatticeJob.

  /// Clusters outside the view's area are passed over whole.
  void fill(const SiteLattice& lattice, const Affine& to_scene, const View& view);
};

/// The pixels of a view's area that a box may cover, from the corner of a tile to that of a quad.
[[nodiscard]] Rect tiles_under(const Bounds& box, const Affine& to_scene, const View& view);

}  // namespace weft
