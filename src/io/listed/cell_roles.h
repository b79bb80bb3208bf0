#pragma once

// What each cell of a piece is to one share of it.

#include "io/listed/coordinates.h"
#include "io/listed_cells.h"

namespace weft::listed {

enum class Role : std::uint8_t {
  absent,   ///< Faces towards it are boundary.
  foreign,  ///< Faces towards it are seams.
  own,
};

/// By a cell's vtkGhostType flags.
[[nodiscard]] inline Role role_by_flags(const CellList& cells, std::size_t cell) {
  constexpr std::uint8_t duplicate = 1, refined = 8, hidden = 32;
  const std::uint8_t flags = cells.ghosts.empty() ? 0 : cells.ghosts[cell];
  return flags & (refined | hidden) ? Role::absent : flags & duplicate ? Role::foreign : Role::own;
}

[[nodiscard]] inline bool is_hidden_point(const CellList& cells, std::size_t point) {
  constexpr std::uint8_t hidden = 2;
  return !cells.point_ghosts.empty() && (cells.point_ghosts[point] & hidden) != 0;
}

/// For each point: whether it is a corner of an own cell or, without `roles`, of any cell.
[[nodiscard]] Buffer<bool> corners_in_use(const CellList& cells, std::span<const Role> roles = {});

/// For cells that are listed one by one. A share is a leaf of a k-d tree over the cells' centres;
/// of the other shares' cells, only those that touch it are foreign.
[[nodiscard]] Buffer<Role> roles_in(const CellList& cells, const Coordinates& coordinates,
                                    const PieceShare& share);

}  // namespace weft::listed
