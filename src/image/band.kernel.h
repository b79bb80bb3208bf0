#pragma once

// A band of packed rows, and the tiles into which it is cut for coding.

#include "core/kernel.h"
#include "image/row_codec_jobs.h"

namespace weft::WEFT_TARGET {

/// Up to a block of pixels from each row of a band, one above the other. Without columns it is
/// consecutive blocks of one row.
struct Tile {
  std::uint32_t *color[band_rows], *depth[band_rows];  ///< Readable even for no pixels.
  int count[band_rows];
  int pixels;
};

struct Band {
  PackedShape shape;
  std::byte* packed;
  int first_row, rows;

  WEFT_KERNEL Band(const PackedShape& packed_shape, const std::byte* packed_rows, int index)
      : shape(packed_shape),
        packed(const_cast<std::byte*>(packed_rows)),  // Only a decoder writes.
        first_row(index * band_rows),
        rows(min(band_rows, shape.rows - first_row)) {}

  [[nodiscard]] WEFT_KERNEL PackedRow* entry(int y) const {
    return shape.entry(packed, first_row + y);
  }
  [[nodiscard]] WEFT_KERNEL std::uint32_t* entry_start(int y) const {
    return reinterpret_cast<std::uint32_t*>(entry(y));
  }
  [[nodiscard]] WEFT_KERNEL int entry_words() const { return shape.entry_bytes() / 4; }

  [[nodiscard]] WEFT_KERNEL std::uint32_t count(int y) const {
    return y < rows ? entry(y)->count : 0;
  }
  [[nodiscard]] WEFT_KERNEL std::uint32_t* row_start(int y) const {
    return reinterpret_cast<std::uint32_t*>(count(y) > 0 ? pixels_of(packed, *entry(y)) : packed);
  }
  [[nodiscard]] WEFT_KERNEL std::size_t row_words(int y) const {
    return std::size_t{count(y)} * (shape.pixel.bytes() / 4);
  }
};

/// A row's colours and depths from some pixel on.
struct RowCursor {
  std::uint32_t *color, *depth;
  int color_words;

  RowCursor() = default;
  WEFT_KERNEL RowCursor(const Band& band, int y, bool at_end)
      : color(band.row_start(y)), color_words(band.shape.pixel.color_bytes / 4) {
    depth = color + std::size_t{band.count(y)} * color_words;
    if (at_end) advance(band.count(y));
  }
  WEFT_KERNEL void advance(std::int64_t pixels) {
    color += pixels * color_words;
    depth += pixels;
  }
  /// Makes the next `count` pixels, or the previous ones, row `y` of the tile.
  template <bool Forward>
  WEFT_KERNEL void take(int count, Tile& tile, int y, std::uint32_t* readable) {
    if (!Forward) advance(-count);
    tile.color[y] = count > 0 ? color : readable;
    tile.depth[y] = depth;
    tile.count[y] = count;
    tile.pixels += count;
    if (Forward) advance(count);
  }
};

/// Step `i` of `count`, in either direction.
template <bool Forward, class T>
WEFT_KERNEL T nth(T i, T count) {
  return Forward ? i : count - 1 - i;
}

template <bool Forward, class Visit>
WEFT_KERNEL bool visit_tiles_of_records(const Band& band, const Visit& visit) {
  constexpr std::int64_t tile_pixels = band_rows * block_pixels;
  for (int i = 0; i < band.rows; ++i) {
    const int row = nth<Forward>(i, band.rows);
    const std::int64_t count = band.count(row), tiles = (count + tile_pixels - 1) / tile_pixels;
    RowCursor cursor(band, row, !Forward);
    for (std::int64_t t = 0; t < tiles; ++t) {
      const int pixels = min(count - nth<Forward>(t, tiles) * tile_pixels, tile_pixels);
      Tile tile{};
      for (int j = 0; j < band_rows; ++j) {
        const int y = nth<Forward>(j, band_rows);
        cursor.take<Forward>(max(0, min(pixels - y * block_pixels, block_pixels)), tile, y,
                             band.entry_start(0));
      }
      if (!visit(tile)) return false;
    }
  }
  return true;
}

/// Calls `visit` for each tile that has pixels, until it returns false. Returns whether it never
/// did.
template <bool Forward, class Visit>
WEFT_KERNEL bool visit_tiles(const Band& band, const Visit& visit) {
  const PackedShape& shape = band.shape;
  if (shape.blocks() == 0) return visit_tiles_of_records<Forward>(band, visit);
  RowCursor cursors[band_rows];
  for (int y = 0; y < band_rows; ++y) cursors[y] = RowCursor(band, y, !Forward);
  for (int i = 0; i < shape.mask_words(); ++i) {
    const int word = nth<Forward>(i, shape.mask_words());
    std::uint64_t masks[band_rows], occupied = 0;
    for (int y = 0; y < band_rows; ++y)
      occupied |= masks[y] = band.count(y) > 0 ? mask_of(band.entry(y))[word] : 0;
    for (int j = 0; j < 64; ++j) {
      const int bit = nth<Forward>(j, 64);
      if ((occupied >> bit & 1) == 0) continue;
      const int x = shape.origin() + (64 * word + bit) * block_pixels;
      const int width = min(x + block_pixels, shape.right) - max(x, shape.left);
      Tile tile;
      tile.pixels = 0;
      WEFT_UNROLL
      for (int y = 0; y < band_rows; ++y)
        cursors[y].take<Forward>((masks[y] >> bit & 1) * width, tile, y, band.entry_start(0));
      if (!visit(tile)) return false;
    }
  }
  return true;
}

}  // namespace weft::WEFT_TARGET
