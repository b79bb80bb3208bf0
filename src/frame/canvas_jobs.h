#pragma once

// Kernels over pixel runs that turn composited images into the finished picture.

#include "image/pixels.h"
#include "render/soundings.h"

namespace weft {

/// A whole frame's array, of which only `drawn` holds values.
template <class Pixel>
struct Plane {
  const Pixel* pixels;
  Rect drawn;
};

/// Puts one image behind what `image` holds.
struct StackJob {
  int width;
  Rect pixels;
  Rgba16* image;
  Rect drawn;
  Plane<Rgba16> behind;
};

/// Blends one sample of each pixel over the background, and averages the samples so far.
struct ResolveJob {
  int width;
  Rect pixels;
  Plane<Rgba16> translucent;
  Plane<Rgba8> opaque;
  Rgba8 background;
  int samples;
  bool adds;     ///< To `sums`, rather than starting them.
  bool ends;     ///< Writes the average to `picture`, rather than the sum to `sums`.
  Rgba16* sums;  ///< Unused for a single sample.
  Rgba8* picture;
};

/// Ends the sums of several ResolveJobs.
struct AverageJob {
  int width;
  Rect pixels;
  const Rgba16* sums;
  std::int64_t plane_pixels;
  int planes, samples;
  Rgba8* picture;
};

/// Gives each pixel the nearness of what mostly shows there, or 0.
struct NearnessJob {
  int width;
  Rect pixels;
  Plane<float> opaque;
  Plane<Rgba16> translucent, soundings;
  SoundingScale scale;
  float* nearness;
};

}  // namespace weft
