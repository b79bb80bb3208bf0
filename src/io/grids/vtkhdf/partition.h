#pragma once

#include "io/grids/vtkhdf/block.h"
#include "io/listed_cells.h"

namespace weft::grids {

/// One partition of a block at one step. A lattice is its block's only one.
class HdfPartition {
 public:
  HdfPartition(const HdfBlock& block, std::size_t step, std::size_t number);

  [[nodiscard]] std::uint64_t count(Association association) const;
  [[nodiscard]] CellList cells() const;
  [[nodiscard]] Field points() const;
  /// Without values if the block lacks it.
  [[nodiscard]] Field field(const FieldInfo& info) const;

 private:
  /// This partition's entries in an array, counted from the first of its step.
  struct Run {
    std::uint64_t first, count;
  };
  /// Lists of indices, with offsets that have been checked.
  struct Lists {
    Buffer<std::uint64_t> starts;
    Buffer<std::uint32_t> indices;

    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t list) const {
      return indices.span().subspan(starts[list], starts[list + 1] - starts[list]);
    }
  };

  [[nodiscard]] Run run_of(const std::string& counts) const;
  [[nodiscard]] Run cell_run() const;
  [[nodiscard]] Lists read_lists(const std::string& offsets, Run lists, const std::string& indices,
                                 Run run) const;
  [[nodiscard]] Lists read_topology(std::size_t topology) const;
  [[nodiscard]] CellList unstructured_cells() const;
  [[nodiscard]] CellList poly_data_cells() const;
  void add_polyhedra(CellList& cells) const;
  [[nodiscard]] Field read_array(const std::string& array, const std::string& table,
                                 const FieldInfo& info) const;
  [[nodiscard]] Buffer<std::uint8_t> ghosts(Association association) const;

  const HdfBlock& block_;
  HdfNode node_;
  std::size_t step_, number_;
  std::uint64_t first_partition_;  // of the step
  HdfNode::Sizes first_cells_;     // of the step, for each topology
};

/// What differs between steps whose cells differ, and between those whose points do.
[[nodiscard]] std::uint64_t faces_version_of(const HdfBlock& block, std::size_t step);
[[nodiscard]] std::uint64_t points_version_of(const HdfBlock& block, std::size_t step);

/// Of each partition of a step.
[[nodiscard]] HdfNode::Sizes cell_counts_of(const HdfBlock& block, std::size_t step);

}  // namespace weft::grids
