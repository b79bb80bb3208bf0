#pragma once

// What kernels see of cells, and the sets and buckets that stand in for a list of each cell's
// faces. That list would take longer to build than a slice does.

#include <cstdint>

#include "core/vec.h"

namespace weft {

inline constexpr std::uint32_t no_index = 0xffffffff;
inline constexpr int word_bits = 64;

/// See CellFaces.
struct FacesView {
  const Vec3f* positions;
  const std::uint32_t *starts, *points, *owners, *neighbours;
  const std::uint8_t* solid;   ///< Null if all cells are.
  const std::uint8_t* chosen;  ///< Null if all cells are.
  std::uint32_t count, inner_count, cell_count;

  [[nodiscard]] WEFT_INLINE bool is_solid(std::uint32_t cell) const {
    return !solid || solid[cell];
  }
  // The cells on either side of a face, or no_index if there is none or it is not chosen.
  [[nodiscard]] WEFT_INLINE std::uint32_t owner(std::uint32_t face) const {
    return if_chosen(owners[face]);
  }
  [[nodiscard]] WEFT_INLINE std::uint32_t neighbour(std::uint32_t face) const {
    return face < inner_count ? if_chosen(neighbours[face]) : no_index;
  }
  [[nodiscard]] WEFT_INLINE std::uint32_t if_chosen(std::uint32_t cell) const {
    return !chosen || chosen[cell] ? cell : no_index;
  }
};

/// A set of indices, as a bit each. A member's rank is the number of members before it.
struct IndexBits {
  std::uint64_t* words;
  std::uint32_t* ranks;  ///< Of each word's first member.
};

/// Equal runs of some elements, which add to some sums. Each stint owns a like run of the sums, and
/// needs no atomics for those. That is most of its work if both are in about the same order.
struct Stints {
  std::uint32_t count, elements, sums;
};

template <class Word>
struct SplitSum {
  Word by_owner, by_others;

  [[nodiscard]] WEFT_INLINE Word total() const { return by_owner + by_others; }
};

/// Sets each word's rank to its number of members.
struct CountMembersJob {
  IndexBits set;
};

/// Strikes from `cells` those with a point whose value is NaN, or is not in the range (or is, if
/// `invert`). An item is a face.
struct StrikeCellsJob {
  FacesView faces;
  const float* values;
  float low, high;
  bool invert;
  std::uint8_t* cells;
};

/// The same test for a value a cell. An item is a cell.
struct TestCellsJob {
  const float* values;
  float low, high;
  bool invert;
  std::uint8_t* cells;
};

}  // namespace weft
