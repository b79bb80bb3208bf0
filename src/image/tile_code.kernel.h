#pragma once

// The code of a tile's pixels. Each pop undoes the push of the same name.

#include "image/band.kernel.h"
#include "image/pixels.h"
#include "image/residuals.kernel.h"

namespace weft::WEFT_TARGET {

/// Bit `y` is set in the columns that row `y` has.
WEFT_KERNEL Block pixels_held(const Tile& tile) {
  if (tile.pixels == band_rows * block_pixels) return (1 << band_rows) - 1;
  Block held = 0;
  WEFT_EACH_ROW(y) held = held | (less(column_index(), tile.count[y]) & 1 << y);
  return held;
}

/// The same for the pixels that their depth makes empty.
WEFT_KERNEL Block holes_among(const Block& held, const Tile& tile) {
  Block drawn = 0;
  WEFT_EACH_ROW(y) {
    const Block depth = load_block(tile.depth[y], 1, tile.count[y]);
    drawn = drawn | (less_as_float(depth, empty_depth) & 1 << y);
  }
  return held & ~drawn;
}

/// The first covered pixel of a tile, if there is one. Its words start the prediction.
struct Seed {
  int x = 0, y = 0;

  WEFT_KERNEL explicit Seed(const Coverage& coverage) {
    if (coverage.is_whole) return;
    const std::uint32_t rows = any_column(coverage.bits);
    if (rows == 0) return;
    y = lowest_bit(rows);
    x = lowest_bit(column_bits(coverage.row(y)));
  }
};

/// Word `word` of pixels that have `stride` words.
WEFT_KERNEL void push_word_plane(BitWriter& out, const Tile& tile, std::uint32_t* const* rows,
                                 int word, int stride, const Coverage& coverage, Seed at) {
  Plane plane;
  WEFT_EACH_ROW(y) plane[y] = load_block(rows[y] + word, stride, tile.count[y]);
  const std::uint32_t seed = rows[at.y][at.x * stride + word];
  to_residuals(plane, coverage, seed);
  push_numbers(out, plane, coverage);
  out.push_word(seed);
}
WEFT_KERNEL void pop_word_plane(BitReader& in, const Tile& tile, std::uint32_t* const* rows,
                                int word, int stride, const Coverage& coverage,
                                std::uint32_t empty) {
  const std::uint32_t seed = in.pop_word();
  Plane plane;
  pop_numbers(in, plane, coverage);
  from_residuals(plane, coverage, seed);
  WEFT_EACH_ROW(y) {
    store_block(rows[y] + word, stride, tile.count[y], select(coverage.row(y), plane[y], empty));
  }
}

/// Green, in the places of red and blue. Shading moves all three alike, so it is taken off them.
template <int Bits>
WEFT_KERNEL Block green_of(const Block& first_word) {
  const Block green = (first_word >> Bits) & Channels<Bits>::channel;
  return Bits == 8 ? green | green << 16 : green;
}

template <int Bits>
WEFT_KERNEL void push_rgba(BitWriter& out, const Tile& tile, const Coverage& coverage, Seed at) {
  using Word = Channels<Bits>;
  constexpr int words = Bits / 8;
  Plane planes[words], greens;
  WEFT_EACH_ROW(y) {
    if constexpr (words == 1)
      planes[0][y] = load_block(tile.color[y], 1, tile.count[y]);
    else
      load_blocks(tile.color[y], planes[0][y], planes[1][y]);
  }
  WEFT_UNROLL
  for (int word = 0; word < words; ++word) {
    Plane& plane = planes[word];
    const std::uint32_t seed = tile.color[at.y][at.x * words + word];
    to_residuals(plane, coverage, seed);
    WEFT_EACH_ROW(y) {
      const Block channels = Word::separated(plane[y]);
      if (word == 0) greens[y] = green_of<Bits>(channels);
      plane[y] = Word::difference(channels, greens[y]);
    }
    push_channels<Bits>(out, plane, coverage);
    out.push_word(seed);
  }
}
template <int Bits>
WEFT_KERNEL void pop_rgba(BitReader& in, const Tile& tile, const Coverage& coverage) {
  using Word = Channels<Bits>;
  constexpr int words = Bits / 8;
  Plane planes[words];
  std::uint32_t seeds[words];
  WEFT_UNROLL
  for (int word = words - 1; word >= 0; --word) {
    seeds[word] = in.pop_word();
    pop_channels<Bits>(in, planes[word], coverage);
  }
  WEFT_UNROLL
  for (int word = words - 1; word >= 0; --word) {
    Plane& plane = planes[word];
    WEFT_EACH_ROW(y) plane[y] = Word::joined(Word::sum(plane[y], green_of<Bits>(planes[0][y])));
    from_residuals(plane, coverage, seeds[word]);
    WEFT_EACH_ROW(y) plane[y] = plane[y] & coverage.row(y);
  }
  WEFT_EACH_ROW(y) {
    if constexpr (words == 1)
      store_block(tile.color[y], 1, tile.count[y], planes[0][y]);
    else
      store_blocks(tile.color[y], tile.count[y], planes[0][y], planes[1][y]);
  }
}

// These work on a copy of the stream, which can stay in registers.

WEFT_KERNEL_CALL void push_tile(BitWriter& writer, const Tile& tile, PixelShape pixel) {
  BitWriter out = writer;
  const Block held = pixels_held(tile);
  const Block holes = pixel.has_depth ? holes_among(held, tile) : 0;
  const Coverage coverage(held ^ holes);
  const Seed seed(coverage);
  if (pixel.channel_bytes == 1)
    push_rgba<8>(out, tile, coverage, seed);
  else if (pixel.channel_bytes == 2)
    push_rgba<16>(out, tile, coverage, seed);
  else
    for (int words = pixel.color_bytes / 4, word = 0; word < words; ++word)
      push_word_plane(out, tile, tile.color, word, words, coverage, seed);
  if (pixel.has_depth) {
    push_word_plane(out, tile, tile.depth, 0, 1, coverage, seed);
    push_headers(out, holes, less(0, held));
  }
  writer = out;
}

WEFT_KERNEL_CALL void pop_tile(BitReader& reader, const Tile& tile, PixelShape pixel) {
  BitReader in = reader;
  const Block held = pixels_held(tile);
  const Coverage coverage(pixel.has_depth ? held ^ pop_headers(in, less(0, held)) : held);
  if (pixel.has_depth)
    pop_word_plane(in, tile, tile.depth, 0, 1, coverage,
                   bit_cast<std::uint32_t>(float{empty_depth}));
  if (pixel.channel_bytes == 1)
    pop_rgba<8>(in, tile, coverage);
  else if (pixel.channel_bytes == 2)
    pop_rgba<16>(in, tile, coverage);
  else
    for (int words = pixel.color_bytes / 4, word = words - 1; word >= 0; --word)
      pop_word_plane(in, tile, tile.color, word, words, coverage, 0);
  reader = in;
}

}  // namespace weft::WEFT_TARGET
