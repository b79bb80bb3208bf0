#pragma once

#include <array>

#include "io/grids/cgns/cgns_node.h"
#include "io/grids/variables.h"

namespace weft::grids {

/// What the base of a zone says.
struct CgnsBase {
  int cell_dimensions, space_dimensions;
  std::size_t steps;  ///< At least 1.
};

/// A zone, without its arrays. Those are read from a `node` that is opened at its address.
struct CgnsZone {
  using Sizes = std::array<std::int64_t, 3>;

  struct Solution {
    std::string name;
    Association association;
    std::vector<std::string> arrays;
    std::vector<JoinedField> fields;
  };
  struct Boundary {
    PatchInfo patch;
    std::string node;  ///< Within the zone: a boundary condition, or a section of elements.
  };

  CgnsZone(const CgnsNode& node, const CgnsBase& base);

  std::string address;
  bool structured;
  int axes;  ///< Of its indices: 1 unless it is structured.
  int cell_dimensions;
  Sizes points{1, 1, 1}, cells{1, 1, 1};
  std::vector<Solution> solutions;
  std::vector<std::vector<std::size_t>> solutions_at;  ///< For each step.
  std::vector<std::string> grid_at;                    ///< For each step.
  std::vector<Boundary> boundaries;

  [[nodiscard]] std::size_t point_count() const { return points[0] * points[1] * points[2]; }
  [[nodiscard]] std::size_t cell_count() const { return cells[0] * cells[1] * cells[2]; }

  [[nodiscard]] Field read_points(const CgnsNode& node, std::size_t step) const;
  /// Without values if the zone lacks it.
  [[nodiscard]] Field read_field(const CgnsNode& node, const FieldInfo& info,
                                 std::size_t step) const;
};

}  // namespace weft::grids
