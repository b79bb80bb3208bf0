#pragma once

#include <span>

#include "image/partial_image.h"
#include "render/view.h"

namespace weft {

/// Where rank 0 puts composited images together into the picture. Only a view's wanted pixels are
/// written.
class FrameCanvas {
 public:
  explicit FrameCanvas(Device device) : device_(device) {}

  /// Starts an anti-aliasing sample.
  void begin(const View& view);

  /// Puts `image`, which is spent, behind what is there.
  void stack(BlendImage& image);

  /// Ends sample `sample` of `samples`, and takes the nearness from it if its view has soundings.
  void resolve(const DepthImage& opaque, Rgba8 background, int sample, int samples);

  // After the last sample.
  [[nodiscard]] std::span<Rgba8> picture();
  [[nodiscard]] std::span<float> nearness();
  /// Null unless the device is a GPU.
  [[nodiscard]] const Rgba8* picture_on_gpu() const {
    return picture_.on_gpu() ? picture_.data() : nullptr;
  }

 private:
  void stack(PlainImage<Rgba16>& front, PlainImage<Rgba16>& behind) const;
  template <class Pixel>
  std::span<Pixel> on_host(Buffer<Pixel>& pixels, Buffer<Pixel>& read_back) const;

  Device device_;
  View view_;
  BlendImage translucent_;
  Buffer<Rgba16> sums_;
  Buffer<Rgba8> picture_, host_picture_;
  Buffer<float> nearness_, host_nearness_;
};

}  // namespace weft
