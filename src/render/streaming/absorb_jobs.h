#pragma once

// Kernels that add the image of one piece of streamed data to that of the pieces before it. An item
// is one of `pixels`, in a frame `width` wide.

#include "image/pixels.h"

namespace weft {

/// The piece lies behind the image, or for peaks counts where it is higher. Without a piece, the
/// image is cleared.
template <class Pixel>
struct AbsorbJob {
  Rect pixels;
  int width;
  Pixel* image;
  const Pixel* piece;
};

/// The piece counts where it is nearer.
struct AbsorbNearerJob {
  Rect pixels;
  int width;
  Rgba8* color;
  float* depth;
  const Rgba8* piece_color;
  const float* piece_depth;
};

}  // namespace weft
