#pragma once

#include "stream/frame.h"
#include "stream/tiles/levels.h"
#include "stream/tiles/warp.h"

namespace weft::stream::tiles {

struct NearnessReference {
  Levels levels;
  Warp warp;
  bool same_scale = false;  ///< It has the frame's size and unit.
};

/// Appends `nearness` in levels of `unit`, and fills `decoded` if that has values. `reference` may
/// be null.
void append_nearness(std::span<const float> nearness, float unit, const Levels& decoded,
                     const NearnessReference* reference, Bytes& out);

}  // namespace weft::stream::tiles
