#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/vec.h"

namespace weft {

inline constexpr std::uint8_t all_edges = 7;

/// Splits polygons, convex or not, into triangles. It keeps its scratch memory between them.
class Triangulator {
 public:
  explicit Triangulator(const Vec3f* positions) : positions_(positions) {}

  /// Writes two triangles fewer than the polygon has corners, with the polygon's winding, and their
  /// flags as in Mesh::edge_flags. There must be three corners or more.
  void split(std::span<const std::uint32_t> polygon, std::uint32_t* triangles,
             std::uint8_t* edge_flags);

 private:
  struct Corner {
    double x, y;
    std::uint32_t previous, next;
  };

  void flatten();
  [[nodiscard]] double turn_at(std::uint32_t corner) const;
  [[nodiscard]] bool is_ear(std::uint32_t corner) const;
  void clip(std::uint32_t corner);
  std::uint32_t clip_ears();

  const Vec3f* positions_;
  std::span<const std::uint32_t> polygon_;
  std::vector<Corner> ring_;
  std::vector<std::uint32_t> dents_;  // the corners that were not convex at the start, by x
  std::size_t left_ = 0;
  std::uint32_t* triangles_ = nullptr;
  std::uint8_t* edge_flags_ = nullptr;
};

}  // namespace weft
