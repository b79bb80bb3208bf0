#pragma once

#include "data/grid.h"
#include "io/grids/vtkhdf/hdf_node.h"

namespace weft::grids {

inline constexpr const char* ghost_array = "vtkGhostType";

/// One data set of a VTKHDF file: all of it, or a member of a collection.
struct HdfBlock {
  enum Kind { unstructured, poly_data, image, rectilinear, curvilinear };

  explicit HdfBlock(const HdfNode& group);

  std::string path, group;
  Kind kind;
  std::vector<double> times;
  HdfNode::Sizes partitions;      ///< For each step, of which there is at least one.
  std::vector<FieldInfo> fields;  ///< With the active scalars first.
  Grid grid;                      ///< The points of a lattice, and the place of an image.

  [[nodiscard]] bool is_lattice() const { return kind >= image; }
  [[nodiscard]] HdfNode open() const { return {path, group}; }
  [[nodiscard]] bool has(const FieldInfo& field) const;
  /// A block with fewer steps than others stays at its last.
  [[nodiscard]] std::size_t step_at(std::size_t time) const {
    return std::min(time, partitions.size() - 1);
  }
  [[nodiscard]] Box box(Association association) const {
    return association == Association::point ? grid.point_box() : grid.cell_box();
  }

  /// The entry of Steps/`table` for this step, or `absent` if there is no such table.
  [[nodiscard]] HdfNode::Sizes at_step(const HdfNode& node, const std::string& table,
                                       std::size_t step, HdfNode::Sizes absent) const;
  /// Reads `part` of an array over a lattice. `table` tells where each step lies in it.
  void read_box(const HdfNode& node, const std::string& array, const std::string& table,
                const FieldInfo& info, std::size_t step, const Box& part, void* out) const;
};

/// Where a field's values are, and the table of its steps.
[[nodiscard]] std::string array_of(const FieldInfo& field);
[[nodiscard]] std::string table_of(const FieldInfo& field);

}  // namespace weft::grids
