#pragma once

#include "core/buffer.h"
#include "core/geometry.h"
#include "render/raster/part.h"

namespace weft::raster {

/// The box around the finite ones of `positions`.
[[nodiscard]] Bounds finite_bounds(Device device, const Buffer<Vec3f>& positions);

/// Sorts elements along a space-filling curve and cuts that into clusters.
class ClusterArrays {
 public:
  /// There is at least one element, and `bounds` is not empty.
  ClusterArrays(Device device, const Elements& elements, const Bounds& bounds);

  [[nodiscard]] Clusters clusters() const {
    return {static_cast<int>(starts_.size()) - 1, order_.data(), starts_.data(), boxes_.data()};
  }
  /// Calls `use` on each array.
  template <class Use>
  void for_each_buffer(const Use& use) const {
    use(order_), use(starts_), use(boxes_);
  }

 private:
  Buffer<int> order_, starts_;
  Buffer<float> boxes_;
};

}  // namespace weft::raster
