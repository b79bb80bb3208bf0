#pragma once

#include <cstdint>
#include <functional>
#include <vector>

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
  explicit BoxTree(const std::vector<Box>& boxes);

  /// Calls `use` with the index of each box that holds the point.
  void for_each_around(const Vec3f& point, const std::function<void(std::uint32_t)>& use) const;

 private:
  void search(std::size_t level, std::size_t group, const Vec3f& point,
              const std::function<void(std::uint32_t)>& use) const;

  std::vector<std::uint32_t> order_;
  std::vector<std::vector<Box>> levels_;  // the sorted boxes first
};

}  // namespace weft::flow
