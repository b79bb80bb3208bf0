#pragma once

#include "core/fresh_memory.h"
#include "extract/grid_surfaces.h"
#include "extract/surface_jobs.h"

namespace weft {

/// The counts of one sheet: the surface of one isovalue or of one plane.
class Tally {
 public:
  Tally() = default;
  Tally(Device device, std::int64_t items);

  /// Turns the counts, which a kernel has written, into starts.
  void sum();

  [[nodiscard]] Shares shares() { return {vertices_.data(), primitives_.data()}; }
  [[nodiscard]] std::uint64_t vertices() const { return vertex_total_; }
  [[nodiscard]] std::uint64_t primitives() const { return primitive_total_; }

 private:
  Buffer<std::uint64_t> vertices_, primitives_;
  std::uint64_t vertex_total_ = 0;
  std::uint64_t primitive_total_ = 0;
};

/// Puts sheets into one mesh of exactly their size: reserve() each, then place() and fill each.
class SurfaceBuilder {
 public:
  enum class Normals { without, with };

  SurfaceBuilder(Device device, const Brick& brick, const CellCases& cases, CarriedFields carried,
                 Normals normals);

  [[nodiscard]] FreshMemory& fresh_memory() { return fresh_; }

  /// The table, where kernels can use it.
  [[nodiscard]] const CellCases* cases() const { return cases_.data(); }

  void reserve(const Tally& sheet);
  [[nodiscard]] SheetOutput place(const Tally& sheet);
  /// Adds the carried fields.
  [[nodiscard]] Mesh finish();

 private:
  void allocate();
  [[nodiscard]] Field carry(const Field& field);

  Device device_;
  FreshMemory fresh_;
  Brick brick_;
  CarriedFields carried_;
  bool triangles_;
  Normals normals_;
  Buffer<CellCases> cases_;
  std::uint64_t vertices_ = 0;
  std::uint64_t primitives_ = 0;
  Mesh mesh_;
  Buffer<std::int64_t> cells_;
  SheetOutput next_{};
};

/// The axes along which the grid has a single point.
[[nodiscard]] std::vector<int> flat_axes(const Grid& grid);

/// The corners of a brick's cells.
[[nodiscard]] inline Box corner_points(const Brick& brick) {
  return brick.cells.grown(0, 1).within(brick.grid.point_box());
}

}  // namespace weft
