#pragma once

#include "stream/frame.h"
#include "stream/tiles/warp.h"

namespace weft::stream::tiles {

/// What a frame's pixels and levels mean in the scene.
struct Vantage {
  Extent size;
  Projection projection;
  float unit = 1;  ///< The nearness of level 1.
};

/// With the coarsest unit that lets the camera turn by 5 degrees about a point up to `pivot` ahead,
/// with no pixel landing half a pixel from where it should.
[[nodiscard]] Vantage vantage_of(const FrameView& frame, double pivot);

[[nodiscard]] Warp warp_between(const Vantage& frame, const Vantage& reference);

}  // namespace weft::stream::tiles
