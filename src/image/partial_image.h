#pragma once

// One rank's part of a frame. The arrays cover the whole frame, row by row from the top, but only
// the pixels inside `drawn` hold values: the rest count as empty and are never touched.

#include "core/buffer.h"
#include "image/pixels.h"

namespace weft {

/// The nearest surface of each pixel. Colours are straight; an empty pixel's is zero.
struct DepthImage {
  Extent size;
  Rect drawn;
  Buffer<Rgba8> color;
  Buffer<float> depth;

  /// Empties the image, keeping its memory if that fits.
  void reset(Device device, Extent frame) {
    size = frame;
    drawn = {};
    color.ensure(device, frame.pixels());
    depth.ensure(device, frame.pixels());
  }
};

template <class Pixel>
struct PlainImage {
  Extent size;
  Rect drawn;
  Buffer<Pixel> pixels;

  /// Empties the image, keeping its memory if that fits.
  void reset(Device device, Extent frame) {
    size = frame;
    drawn = {};
    pixels.ensure(device, frame.pixels());
  }
};

/// Translucent colour. An empty pixel is zero.
using BlendImage = PlainImage<Rgba16>;

/// The largest value along each ray. An empty pixel is minus infinity.
using PeakImage = PlainImage<float>;

}  // namespace weft
