#pragma once

#include <functional>

#include "io/grids/cell_builder.h"
#include "io/grids/cgns/cgns_node.h"

namespace weft::grids {

/// Whether its type is a plain one, of fewer dimensions than the cells.
[[nodiscard]] bool is_boundary_section(const CgnsNode& section, int cell_dimensions);

/// All elements of an unstructured zone. Those with the most dimensions are its cells.
class CgnsElements {
 public:
  struct Element {
    CellType type;
    Numbers nodes;  ///< Only the corners. Of a polyhedron: its faces, with signs.
  };

  CgnsElements(const CgnsNode& zone, int cell_dimensions);

  [[nodiscard]] int cell_dimensions() const { return cell_dimensions_; }
  [[nodiscard]] CellList cells(std::size_t point_count) const;
  /// Throws if there is none of that number.
  [[nodiscard]] Element operator[](std::int64_t number) const;
  void for_each(const std::function<void(const Element&)>& use) const;

 private:
  struct Section {
    std::int64_t first, count;
    int type;
    NumberLists lists;  ///< Its starts are left out if the type has a fixed number of nodes.
    bool with_lengths = false;  ///< Each list starts with its length, as before version 3.4.

    [[nodiscard]] Element operator[](std::size_t index) const;
  };

  static Section read_section(const CgnsNode& node);
  void add_cells_of_parents(const std::vector<CgnsNode>& nodes);

  CgnsNode zone_;
  std::vector<Section> sections_;  // by their numbers
  int cell_dimensions_ = 0;
};

}  // namespace weft::grids
