#pragma once

#include <cstdint>
#include <span>

namespace weft {

/// What one rank did for a frame.
struct RankLoad {
  double render_ms = 0;
  double composite_ms = 0;     ///< Waiting for other ranks included.
  std::int64_t triangles = 0;  ///< That it had to draw, seen or not.
  double caller_ms = 0;        ///< Given to add_load() before the frame.
  double migrate_ms = 0;       ///< Moving bricks and clusters before the frame, if any moved.
};

/// The largest `render_ms + caller_ms` over their mean: 1 if all ranks are equally busy.
[[nodiscard]] double imbalance(std::span<const RankLoad> loads);

}  // namespace weft
