#pragma once

#include "io/held/array_view.h"
#include "io/listed_cells.h"

namespace weft::held {

/// One of a solver's blocks of cells, as a reader would give it. Ghost layers are cut off, and
/// flagged ghosts are hidden: where the block meets another is then found from the faces, as if
/// there had been no ghosts.
class BlockReader {
 public:
  /// Throws if the block's description is impossible. It reads no array. `what` names it.
  BlockReader(const CellBlock& block, std::string what);

  [[nodiscard]] std::int64_t cell_count() const { return own_cells_.count(); }
  [[nodiscard]] MeshChecksums checksums() const;
  [[nodiscard]] CellList cells() const;
  [[nodiscard]] Field points() const;
  /// It may borrow the solver's array.
  [[nodiscard]] Field field(std::size_t number) const;

 private:
  void check_structured();
  void check_listed();
  void check(const HeldArray& array, std::string_view name, int fewest, int most, bool whole) const;
  [[nodiscard]] std::int64_t corner_count() const;
  [[nodiscard]] ArrayView corners() const;
  void list_cells(CellList& cells) const;

  const CellBlock& block_;
  std::string what_;
  bool is_structured_;
  Index3 points_{0, 0, 0}, cells_{0, 0, 0};  // of the arrays
  Box own_points_, own_cells_;
};

}  // namespace weft::held
