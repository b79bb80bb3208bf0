#pragma once

#include <optional>

#include "io/grids/cell_builder.h"
#include "io/grids/exodus/netcdf_file.h"
#include "io/grids/variables.h"

namespace weft::grids {

/// One Exodus II file. Its cells are the elements of all its blocks, in order.
class ExodusFile {
 public:
  explicit ExodusFile(std::string path);

  [[nodiscard]] std::vector<double> times() const;
  /// The fields, the blocks as zones and the side sets as patches.
  [[nodiscard]] CellHeader names() const;
  [[nodiscard]] bool has_displacements() const { return displacements().has_value(); }

  [[nodiscard]] CellList cells() const;
  /// With the displacements added.
  [[nodiscard]] Field points(std::size_t step) const;
  /// Without values if the file lacks it, and NaN in the blocks that do.
  [[nodiscard]] Field field(const FieldInfo& info, std::size_t step) const;
  /// Whether each cell is in the block of that name.
  [[nodiscard]] std::vector<bool> cells_in(const std::string& block) const;

  /// The sides of all side sets, as cells in these patches.
  [[nodiscard]] CellList sides(const std::vector<PatchInfo>& patches) const;
  /// The cell that each of those belongs to.
  [[nodiscard]] std::vector<std::uint32_t> cells_of_sides() const;

 private:
  struct Block {
    std::string name;
    std::size_t number;  ///< In the names of its variables.
    std::size_t first, count;
  };

  [[nodiscard]] std::vector<std::string> set_names(const std::string& kind, const char* dimension,
                                                   const char* unnamed) const;
  [[nodiscard]] std::vector<std::string> side_set_names() const;
  [[nodiscard]] std::vector<JoinedField> fields(Association association) const;
  [[nodiscard]] std::optional<JoinedField> displacements() const;
  [[nodiscard]] std::string element_type(const Block& block) const;
  [[nodiscard]] NumberLists read_lists(const std::string& numbers,
                                       const std::string& lengths) const;
  void add_polyhedra(const Block& block, CellBuilder& cells) const;
  template <class T>
  [[nodiscard]] Buffer<T> nodal_values(std::size_t variable, std::size_t step) const;

  NetcdfFile file_;
  int dimensions_;
  std::size_t node_count_, cell_count_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace weft::grids
