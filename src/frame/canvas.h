#pragma once

#include <span>

#include "frame/frame_pool.h"
#include "image/partial_image.h"
#include "render/view.h"

namespace weft {

/// Someone else's arrays on the host, each of a whole picture.
struct Easel {
  Rgba8* picture = nullptr;
  float* nearness = nullptr;
  /// If set, it takes the sums of some of the samples, from this one on, and `picture` nothing.
  Rgba16* sums = nullptr;
  int first_sample = 0;
};

/// Makes an easel's picture of `planes` arrays of sums, one after another, which together have all
/// `samples`. It is the picture that one canvas would give, bit for bit.
void average_samples(Device device, const Easel& easel, Extent size, const Rect& pixels, int planes,
                     int samples);

/// Where rank 0 puts composited images together into the picture. Only a view's wanted pixels are
/// written.
class FrameCanvas {
 public:
  explicit FrameCanvas(Device device) : device_(device) {}

  /// Until the next call, results are for `easel`, if that has a picture. A CPU writes them there.
  void lend(const Easel& easel);
  [[nodiscard]] const Easel& easel() const { return easel_; }

  /// Starts an anti-aliasing sample.
  void begin(const View& view);

  /// Puts `image`, which is spent, behind what is there.
  void stack(BlendImage& image);

  /// Ends sample `sample` of `samples`, and takes the nearness from it if its view has soundings.
  void resolve(const DepthImage& opaque, Rgba8 background, int sample, int samples);

  /// After the last sample of a view's top rows, takes the rest of it from where others drew them.
  void take_lower_rows(const View& view, const Easel& others);

  /// After the last sample, completes the easel's pixels. Returns whether it got the nearness.
  bool hand_over();

  // After the last sample, without an easel.
  [[nodiscard]] std::span<Rgba8> picture();
  [[nodiscard]] std::span<float> nearness();
  /// Starts them on their way to the host. Later frames leave them alone while they are held.
  [[nodiscard]] std::shared_ptr<FrameArrays> send();

 private:
  void stack(PlainImage<Rgba16>& front, PlainImage<Rgba16>& behind) const;
  template <class Pixel>
  Pixel* target(Pixel* lent, FrameArray& own);

  Device device_;
  Easel easel_;
  bool has_nearness_ = false;
  View view_;
  BlendImage translucent_;
  FrameArray sums_;
  FramePool pool_;
  std::shared_ptr<FrameArrays> frame_ = pool_.take();
};

}  // namespace weft
