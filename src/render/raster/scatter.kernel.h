#pragma once

// For threads that draw anywhere in one buffer of pixels.

#include "render/raster/draw.kernel.h"

namespace weft::WEFT_TARGET {

struct PixelPlace {
  int x, y;
  std::int64_t index;
};

WEFT_KERNEL PixelPlace place_of(const Pass& pass, int x, int y) {
  return {x, y, std::int64_t{y} * pass.lens.size.width + x};
}
WEFT_KERNEL PixelPlace place_in_drawn(const Pass& pass, std::int64_t item) {
  const Rect& drawn = pass.drawn;
  const auto index = static_cast<int>(item);
  return place_of(pass, drawn.left + index % drawn.width(), drawn.top + index / drawn.width());
}

/// A value that other threads may be changing.
WEFT_KERNEL std::uint64_t peek(const std::uint64_t* at) {
#ifdef __CUDACC__
  return *static_cast<const volatile std::uint64_t*>(at);
#else
  return __atomic_load_n(at, __ATOMIC_RELAXED);
#endif
}

}  // namespace weft::WEFT_TARGET
