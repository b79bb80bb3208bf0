#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "composite/operators.h"
#include "image/pixels.h"

namespace weft::composite {

/// An image in host memory, whatever its pixels are. It borrows the arrays.
/// A packed rectangle is its planes one after the other, without gaps between rows.
struct Canvas {
  Extent size;
  std::span<const PlaneFormat> formats;
  std::array<std::byte*, max_planes> planes{};

  [[nodiscard]] std::size_t packed_bytes(const Rect& rect) const;
  void pack(const Rect& rect, std::byte* to) const;
  void unpack(const Rect& rect, const std::byte* from) const;

  /// Empties the pixels of `rect` that lie outside `kept`, which is empty or lies inside it.
  void clear_around(const Rect& kept, const Rect& rect) const;

  /// The job that merges the packed `rect` into this image.
  [[nodiscard]] MergeRows merge_job(const Rect& rect, const std::byte* packed, bool in_front) const;

  [[nodiscard]] std::byte* at(std::size_t plane, int x, int y) const {
    return planes[plane] + (std::int64_t{y} * size.width + x) * formats[plane].pixel_bytes;
  }
};

}  // namespace weft::composite
