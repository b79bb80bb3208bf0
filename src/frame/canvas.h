#pragma once

#include <span>

#include "image/partial_image.h"

namespace weft {

/// Where rank 0 puts composited images together into the picture.
class Canvas {
 public:
  explicit Canvas(Device device) : device_(device) {}

  /// Starts an anti-aliasing sample.
  void begin(Extent size) { translucent_.reset(device_, size); }

  /// Puts `image`, which is spent, behind what is there.
  void stack(BlendImage& image);

  /// Ends sample `sample` of `samples`.
  void resolve(const DepthImage& opaque, Rgba8 background, int sample, int samples);

  /// On the host, after the last sample.
  [[nodiscard]] std::span<Rgba8> picture();

 private:
  Device device_;
  BlendImage translucent_;
  Buffer<Rgba16> sums_;
  Buffer<Rgba8> picture_;
  Buffer<Rgba8> read_back_;
};

}  // namespace weft
