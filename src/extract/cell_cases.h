#pragma once

// How a surface passes through a cube, for each choice of the corners that lie above it.
//
// Bits 0, 1 and 2 of a corner's number say that it is on the high side along x, y and z. Edge
// `4 * axis + k` runs along `axis`; bits 0 and 1 of `k` put it on the high side of the next axis
// and of the one after, cyclically.

#include <cstdint>

#include "core/inline.h"

namespace weft {

inline constexpr int edges_of_a_cell = 12;

/// The corner at an edge's low end.
WEFT_INLINE constexpr int first_corner(int edge) {
  const int axis = edge / 4;
  return (edge & 1) << (axis + 1) % 3 | (edge >> 1 & 1) << (axis + 2) % 3;
}

inline constexpr int most_primitives_a_cell = 5;

/// The arrays are padded to sizes that copy in one move.
struct CellCase {
  std::uint8_t edges[16];      ///< Where the primitives' vertices lie, one primitive after another.
  std::uint8_t edge_flags[8];  ///< As in a Mesh: the sides that lie in the cell's faces.
  std::uint8_t primitives;
};

struct CellCases {
  CellCase of[256];  ///< Bit `c` of the index is set if corner `c` is above.
  int corners;       ///< Of each primitive.
};

/// Triangles that meet those of any neighbour without a gap, and run counter-clockwise when seen
/// from below.
[[nodiscard]] const CellCases& triangle_cases();

/// For a cell with no depth along `axis`: the lines in its low face.
[[nodiscard]] const CellCases& line_cases(int axis);

}  // namespace weft
