#pragma once

// The images that are composited.

#include <optional>
#include <vector>

#include "image/pixels.h"
#include "weft/communicator.h"
#include "weft/frame.h"

namespace weft::bench {

/// One rank's image. All its pixels hold values, also those outside `drawn`.
struct Shot {
  Shot(Extent size, Operator merge)
      : color(size.pixels()), depth(merge == Operator::nearest ? size.pixels() : 0, empty_depth) {}

  std::vector<Rgba8> color;
  std::vector<float> depth;
  std::optional<Rect> drawn;
  std::vector<int> order;  ///< The ranks from front to back, for `over`.
};

/// Frames go round and round the shots.
struct Workload {
  Extent size;
  Operator merge;
  std::vector<Shot> shots;

  [[nodiscard]] bool has_depth() const { return merge == Operator::nearest; }
};

/// Shaded, grainy blobs on `share` of the pixels, different on each rank. No bounds are given.
[[nodiscard]] Workload blobs(const Communicator& ranks, Extent size, Operator merge, double share);

enum class Motion {
  orbit,  ///< The camera turns.
  inset   ///< It does so only in a small window; the rest of the picture stands still.
};

/// Each rank's part of the demo flow, with its bounds: an isosurface for `nearest`, a volume
/// rendering for `over`. Collective.
[[nodiscard]] Workload rendered(Communicator& ranks, Extent size, Operator merge, Motion motion);

}  // namespace weft::bench
