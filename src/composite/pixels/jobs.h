#pragma once

// The kernels for images with one value a pixel. An item is a row.

#include "composite/pixels/rows.h"
#include "weft/frame.h"

namespace weft::composite {

/// The items are these turns.
struct Rows {
  RowOrder order;
  Turns turns;

  [[nodiscard]] WEFT_INLINE Row at(std::int64_t item) const {
    const int turn = turns.begin + static_cast<int>(item);
    return {turn, order.row(turn)};
  }
};

/// What an empty pixel without a depth looks like.
struct Blank {
  std::uint32_t word;       ///< Each of its words,
  const std::byte* pixels;  ///< unless this is a block of the caller's own, on the host.
};

inline constexpr int most_sources = 16;

/// Merges sources, listed from front to back, into every pixel of `area` that the rows cross. One
/// of them may be the target.
struct MergeRows {
  Rows rows;
  Rect area;
  Raster target;
  int target_bytes;  ///< Of a colour.
  int source_count;
  Source sources[most_sources];
};

struct MergeRule {
  Operator merge;
  Blank blank;
  decltype(CustomOperator::merge) custom;
  void* context;
};

struct MergeJob : MergeRule, MergeRows {
  static constexpr bool by_crews = true;
};

/// Packs the blocks of `source` that are drawn; with a `mirror`, those that differ from it.
struct PackJob {
  static constexpr bool by_crews = true;
  Rows rows;
  Source source;
  Blank blank;
  Raster mirror;
  std::byte* packed;
  /// Both start at 0 and count units of `packed_alignment`: the rows as packed, and as they would
  /// have been without the mirror.
  std::uint32_t* used;
  bool on_one_thread;
};

/// Writes the blocks that `source` holds, and leaves the other pixels as they are.
struct PasteJob {
  static constexpr bool by_crews = true;
  Rows rows;
  Source source;
  Raster target;
};

/// Finds the rectangle around the drawn pixels of some rows of `source.drawn`, to the block.
struct BoundsJob {
  static constexpr bool by_crews = true;
  Source source;
  Blank blank;
  int row_step;
  /// They only grow, and say how far each side of the rectangle is from the opposite side of
  /// `source.drawn`: left, top, right, bottom.
  std::uint32_t* reaches;
};

/// Copies an array whose pixels have gaps between them. An item is a row.
struct CloseGapsJob {
  static constexpr bool by_crews = true;
  const std::byte* from;
  std::int64_t row_stride, pixel_stride;
  std::byte* to;
  int width, pixel_bytes;
};

}  // namespace weft::composite
