#pragma once

#include "data/partition.h"
#include "frame/session.h"
#include "image/partial_image.h"
#include "weft/compositor.h"

namespace weft {

/// Composites the renderer's images in place: afterwards rank 0's holds the result, and the others'
/// are spent. Every call is collective, and checks in first.
class ImageMerger {
 public:
  explicit ImageMerger(const Session& session);

  /// From now on, only these pixels are merged. Nothing is drawn outside them.
  void look_at(const Rect& area) { area_ = area; }

  /// Rank 0's depths are the result's only with `keep_depth`.
  void nearest(DepthImage& image, bool keep_depth);
  void over(BlendImage& image, const Partition::Order& order);
  void maximum(PeakImage& image);
  /// Blends all ranks' fragments, given for `band` alone, into that part of rank 0's `image`.
  void deep(const DeepImage& mine, const Rect& band, PlainImage<Rgba16>& image);
  /// Any other frame, which says where its result goes. Returns Composite::drawn().
  Rect composite(const Frame& frame, const PartialImage& mine);

  /// Gives every rank rank 0's `drawn` and depths. Colours stay as they are.
  void share_depth(DepthImage& image);

  /// Runs other work in which ranks wait for each other, and counts its time.
  void count_as_merging(const std::function<void()>& work);
  /// The time spent merging since the last call.
  [[nodiscard]] double take_milliseconds() { return std::exchange(milliseconds_, 0); }

 private:
  /// `frame` needs no size.
  template <class Pixel>
  void merge(Frame frame, const Rect& area, int width, Buffer<Pixel>& color, float* depth,
             Rect& drawn);
  void broadcast_depth(DepthImage& image);

  Communicator& ranks_;
  Compositor compositor_;
  Rect area_;
  Buffer<float> host_depths_;
  double milliseconds_ = 0;
};

}  // namespace weft
