#pragma once

#include "io/cell_source.h"
#include "weft/communicator.h"

namespace weft {

/// Which cells of a source.
struct CellChoice {
  std::vector<std::string> zones;  ///< Names or wildcards. Empty is all pieces that count.
  bool extras = false;             ///< Instead, the lasting pieces that do not count.

  bool operator==(const CellChoice&) const = default;
};

/// The pieces that may hold chosen cells, dealt out.
struct ChosenPieces {
  struct Mine {
    PieceShare share;
    std::unique_ptr<CellPiece> cells;  ///< Only the chosen ones.
  };
  std::vector<Mine> mine;
  std::vector<std::size_t> pieces;  ///< Of all ranks.
  bool one_share = false;           ///< Among all ranks.
  bool drops_cells = false;         ///< Of some of the pieces.
};

/// Not collective. Throws for a zone that the header lacks.
[[nodiscard]] ChosenPieces open_chosen(const Communicator& ranks, CellSource& source,
                                       const std::string& path, const CellHeader& header,
                                       std::size_t step, const CellChoice& choice);

}  // namespace weft
