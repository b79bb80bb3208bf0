#pragma once

#include "frame/session.h"
#include "io/cell_source.h"

namespace weft {

/// Which cells of a source.
struct CellChoice {
  std::vector<std::string> zones;  ///< Names or wildcards. Empty is all but clouds.
  bool extras = false;             ///< Of those, the extra pieces instead of the others.
  int one_in = 1;                  ///< Only the first 1 / `one_in` of the pieces.

  bool operator==(const CellChoice&) const = default;
};

/// Some formats keep patches apart from the cells, as pieces that repeat their faces.
[[nodiscard]] inline bool is_extra(const PieceInfo& piece) {
  return !piece.counts && !piece.fleeting;
}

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
[[nodiscard]] ChosenPieces open_chosen(const Session& session, CellSource& source,
                                       const std::string& path, const CellHeader& header,
                                       std::size_t step, const CellChoice& choice);

}  // namespace weft
