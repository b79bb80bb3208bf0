#pragma once

// Finds the cell across each face of each solid.

#include "io/listed/cell_roles.h"
#include "io/listed/plain_solids.h"

namespace weft::listed {

/// What may lie across a face, other than a cell.
inline constexpr std::uint32_t outside = UINT32_MAX;
inline constexpr std::uint32_t another_share = UINT32_MAX - 1;
/// A flattened cell has the same face twice. Its neighbours then meet each other.
inline constexpr std::uint32_t same_cell = UINT32_MAX - 2;
/// Cells, points, faces and their corners are numbered below this.
inline constexpr std::uint32_t most_items = same_cell;

/// Throws unless so many `things` can be numbered.
void check_share_size(const std::string& path, std::uint64_t count, const char* things);

/// A side is a face as one solid has it. Sides are numbered in the order of for_each_face().
struct Matching {
  Buffer<std::uint32_t> first_side;  ///< For each cell, and the end. Absent cells have none.
  Buffer<std::uint32_t> across;      ///< For each side: a cell, `outside` or `same_cell`.
  Buffer<bool> inside_out;           ///< For each cell.
  Buffer<Form> forms;                ///< For each cell.

  [[nodiscard]] std::span<const std::uint32_t> across_from(std::size_t cell) const {
    return {across.data() + first_side[cell], across.data() + first_side[cell + 1]};
  }
};

/// Also aligns the faces of each polyhedron.
[[nodiscard]] Matching match_faces(CellList& cells, const Coordinates& coordinates,
                                   std::span<const Role> roles);

/// A hash that is good enough to be summed.
[[nodiscard]] inline std::uint64_t scrambled(std::uint64_t value) {
  value = (value + 1) * 0x9E3779B97F4A7C15;
  value = (value ^ value >> 32) * 0xD6E8FEB86659FD93;
  return value ^ value >> 32;
}

}  // namespace weft::listed
