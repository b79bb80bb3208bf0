#include "data/box_pieces.h"

#include <algorithm>

namespace weft {

BoxPieces pieces_of(const Box& cells, double wanted) {
  constexpr double least_cells = 4096;
  const double most = static_cast<double>(cells.count()) / least_cells;
  const int count = static_cast<int>(std::min(wanted, most)) + 1;
  return {count, {cells, count}};
}

}  // namespace weft
