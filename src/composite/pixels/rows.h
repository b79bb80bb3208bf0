#pragma once

// How kernels find the rows of an image.

#include <cstddef>
#include <cstdint>

#include "image/packed_rows.h"
#include "image/pixels.h"

namespace weft::composite {

/// Places in a RowOrder, up to but without `end`.
struct Turns {
  int begin = 0;
  int end = 0;

  [[nodiscard]] WEFT_INLINE int count() const { return end - begin; }
};

/// The order in which the rows from `top` to `bottom` take their turns. Strips of `strip` rows
/// follow each other `step` strips apart, so any stretch of turns is a fair sample of the image.
struct RowOrder {
  int top = 0, bottom = 0;
  int strip = 1, strips = 0, step = 1;

  [[nodiscard]] WEFT_INLINE int turns() const { return strip * strips; }
  /// -1 where the last strip reaches past `bottom`.
  [[nodiscard]] WEFT_INLINE int row(int turn) const {
    const auto place = static_cast<int>(std::int64_t{turn / strip} * step % strips);
    const int y = top + place * strip + turn % strip;
    return y < bottom ? y : -1;
  }
};

/// A row of a kernel.
struct Row {
  int turn;
  int y;

  [[nodiscard]] WEFT_INLINE bool crosses(const Rect& rect) const {
    return y >= rect.top && y < rect.bottom;
  }
};

/// Arrays of pixels. They start at the pixel `left` of the row, or the turn, `top`.
struct Raster {
  std::byte* color;
  std::byte* depth;
  std::int64_t color_stride, depth_stride;
  int left, top;
  bool by_turn;

  [[nodiscard]] WEFT_INLINE std::byte* color_at(int x, Row row, int color_bytes) const {
    return color + line(row) * color_stride + std::int64_t{x - left} * color_bytes;
  }
  /// Null without depths.
  [[nodiscard]] WEFT_INLINE std::byte* depth_at(int x, Row row) const {
    return depth ? depth + line(row) * depth_stride + std::int64_t{x - left} * 4 : nullptr;
  }

 private:
  [[nodiscard]] WEFT_INLINE int line(Row row) const { return (by_turn ? row.turn : row.y) - top; }
};

/// Pixels to read: a raster, or else packed rows, which start at `raster.color` with the turn
/// `raster.top`. Those outside `drawn` are empty.
struct Source {
  Raster raster;
  bool packed;
  Rect drawn;
  PixelShape pixel;

  [[nodiscard]] WEFT_INLINE PackedShape shape(int rows) const {
    return {pixel, rows, drawn.left, drawn.right};
  }
};

/// A fragment of a deep image. Those are packed rows without masks, sorted by `x`, then by depth.
struct Record {
  std::int32_t x;
  float depth;
  Rgba16 color;
  std::int32_t first, next;
};
inline constexpr PixelShape record_shape{sizeof(Record), 4, false};

[[nodiscard]] WEFT_INLINE PackedShape deep_shape(int rows) { return {record_shape, rows, 0, 0}; }

}  // namespace weft::composite
