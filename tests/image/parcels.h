#pragma once

// Packed rows made from a function of the pixel.

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "image/packed_rows.h"

namespace weft::test {

struct Parcel {
  PackedShape shape;
  std::vector<std::byte> bytes;
};

/// Word `word` of the pixel at `x`, `y`. A depth comes after the colour's words.
using Paint = std::function<std::uint32_t(int x, int y, int word)>;

/// The `x` of each pixel that row `y` holds: whole blocks, or without columns 0, 1, 2...
using Layout = std::function<std::vector<int>(int y)>;

inline Layout blocks_where(const PackedShape& shape, const std::function<bool(int x, int y)>& has) {
  return [=](int y) {
    std::vector<int> xs;
    for (int block = shape.origin(); block < shape.right; block += block_pixels) {
      std::vector<int> own(std::min(block + block_pixels, shape.right) -
                           std::max(block, shape.left));
      std::iota(own.begin(), own.end(), std::max(block, shape.left));
      if (std::any_of(own.begin(), own.end(), [&](int x) { return has(x, y); }))
        xs.insert(xs.end(), own.begin(), own.end());
    }
    return xs;
  };
}

/// The rows lie in a random order, and all padding is random.
inline Parcel pack(const PackedShape& shape, const Layout& layout, const Paint& paint,
                   std::mt19937& random) {
  Parcel parcel{shape, {}};
  const auto extend = [&](std::size_t bytes) {
    std::generate_n(std::back_inserter(parcel.bytes), bytes, [&] { return std::byte(random()); });
  };
  extend(shape.directory_bytes());
  std::vector<int> order(shape.rows);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  for (const int y : order) {
    const std::vector<int> xs = layout(y);
    const std::size_t start = parcel.bytes.size();
    extend(shape.row_bytes(xs.size()));
    PackedRow* entry = shape.entry(parcel.bytes.data(), y);
    entry->count = xs.size();
    if (!xs.empty()) entry->start = start / packed_alignment;
    std::fill_n(mask_of(entry), shape.mask_words(), 0);
    const int words = shape.pixel.color_bytes / 4;
    auto* color = reinterpret_cast<std::uint32_t*>(parcel.bytes.data() + start);
    std::uint32_t* depth = color + xs.size() * words;
    for (const int x : xs) {
      const int block = (x - shape.origin()) / block_pixels;
      if (shape.blocks() > 0) mask_of(entry)[block / 64] |= std::uint64_t{1} << block % 64;
      for (int word = 0; word < words; ++word) *color++ = paint(x, y, word);
      if (shape.pixel.has_depth) *depth++ = paint(x, y, words);
    }
  }
  return parcel;
}

/// What must survive coding: each row's count and mask, then its pixels, the empty ones as one
/// word.
inline std::vector<std::uint32_t> contents(Parcel parcel) {
  const PackedShape& shape = parcel.shape;
  const int words = shape.pixel.color_bytes / 4;
  std::vector<std::uint32_t> all;
  for (int y = 0; y < shape.rows; ++y) {
    PackedRow* entry = shape.entry(parcel.bytes.data(), y);
    all.push_back(entry->count);
    for (int i = 0; i < shape.mask_words(); ++i) {
      all.push_back(mask_of(entry)[i]);
      all.push_back(mask_of(entry)[i] >> 32);
    }
    for (std::size_t i = 0; i < entry->count; ++i) {
      const auto* row = reinterpret_cast<std::uint32_t*>(pixels_of(parcel.bytes.data(), *entry));
      if (shape.pixel.has_depth) {
        const std::uint32_t depth = row[entry->count * words + i];
        const bool drawn = std::bit_cast<float>(depth) < 1;
        all.push_back(drawn ? depth : ~0U);
        if (!drawn) continue;
      }
      all.insert(all.end(), row + i * words, row + (i + 1) * words);
    }
  }
  return all;
}

}  // namespace weft::test
