#pragma once

#include <span>

#include "frame/session.h"
#include "image/partial_image.h"
#include "weft/compositor.h"

namespace weft {

/// Composites the renderer's images in place: afterwards rank 0's holds the result, and the others'
/// are spent. Every call is collective, and checks in first.
class ImageMerger {
 public:
  explicit ImageMerger(const Session& session);

  /// Rank 0's depths are the result's only with `keep_depth`.
  void nearest(DepthImage& image, bool keep_depth);
  /// `order` lists all ranks from front to back.
  void over(BlendImage& image, std::span<const int> order);
  void maximum(PeakImage& image);
  /// Blends all ranks' fragments, given for `band` alone, into that part of rank 0's `image`.
  void deep(const DeepImage& mine, const Rect& band, BlendImage& image);

  /// Gives every rank rank 0's `drawn` and depths. Colours stay as they are.
  void share_depth(DepthImage& image);

 private:
  template <class Pixel>
  void merge(Frame frame, Buffer<Pixel>& color, float* depth, Rect& drawn);

  Communicator& ranks_;
  Compositor compositor_;
  Buffer<float> host_depths_;
};

}  // namespace weft
