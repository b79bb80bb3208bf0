#pragma once

// One rank's part of a frame. The arrays cover the whole frame at least, row by row from the top,
// but only the pixels inside `drawn` hold values: the rest count as empty and are never touched.

#include "core/room.h"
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
    room_for(color, device, frame.pixels());
    room_for(depth, device, frame.pixels());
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
    room_for(pixels, device, frame.pixels());
  }
};

/// Translucent colour. An empty pixel is zero.
struct BlendImage : PlainImage<Rgba16> {
  PlainImage<Rgba16> soundings;  ///< See render/soundings.h. Without a size if there are none.
};

/// The largest value along each ray. An empty pixel is minus infinity.
using PeakImage = PlainImage<float>;

}  // namespace weft
