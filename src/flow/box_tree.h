#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/buffer.h"
#include "core/geometry.h"

namespace weft::flow {

/// Finds the boxes around a point. They are sorted along a Z curve and grouped by eights, which is
/// quick to build and suits a mesh of any grading.
class BoxTree {
 public:
  struct Box {
    Vec3f low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};

    void include(const Box& other) {
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], other.low[axis]);
        high[axis] = std::max(high[axis], other.high[axis]);
      }
    }
    [[nodiscard]] bool holds(const Vec3f& p) const {
      return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y && p.z >= low.z &&
             p.z <= high.z;
    }
  };

  BoxTree() = default;
  explicit BoxTree(Buffer<Box> boxes);

  /// Calls `use` with the index of each box that holds the point.
  void for_each_around(const Vec3f& point, const std::function<void(std::uint32_t)>& use) const;

 private:
  /// Level 0 is the boxes in their order.
  [[nodiscard]] const Box& box_at(std::size_t level, std::size_t index) const {
    return level == 0 ? boxes_[order_[index]] : levels_[level - 1][index];
  }
  [[nodiscard]] std::size_t size_of(std::size_t level) const {
    return level == 0 ? boxes_.size() : levels_[level - 1].size();
  }
  void search(std::size_t level, std::size_t group, const Vec3f& point,
              const std::function<void(std::uint32_t)>& use) const;

  Buffer<Box> boxes_;
  Buffer<std::uint32_t> order_;
  std::vector<Buffer<Box>> levels_;  // the groups of boxes, then the groups of those
};

}  // namespace weft::flow
