#pragma once

#include <utility>

#include "core/buffer.h"
#include "render/lattice/ray_jobs.h"
#include "render/view.h"
#include "weft/frame.h"
#include "weft/rays.h"

namespace weft {

/// One rank's rays through a lattice or, once merged, those of all.
struct RayImage {
  // The same on all ranks.
  View view;
  TickScale ticks{};
  RayLayout layout;
  Rect area;  ///< Around the whole lattice.

  Rect drawn;  ///< Only these pixels' quads hold values.
  Buffer<std::int32_t> words;

  template <class Word>
  [[nodiscard]] Quads<Word> quads(Word* of) const {
    return {of, area, layout};
  }

  /// What to give a Compositor, whose pixels are then quads. They merge in any order. The image
  /// moves to the host, and must stay where it is until the frame is finished. Rank 0's is then
  /// the result, once it is told what was drawn.
  [[nodiscard]] std::pair<Frame, PartialImage> for_merging(bool is_root);
  void set_merged(const Rect& drawn_quads);

  /// The image is on the host. Its values are pressure and stress, and its colours those of
  /// velocity and stress, as far as it has any.
  [[nodiscard]] LatticeRay ray_at(int x, int y) const;
};

}  // namespace weft
