#pragma once

#include "composite/pixels/jobs.h"
#include "core/crew.h"

namespace weft::WEFT_TARGET {

/// Goes through the stretches of one row that a source holds, from left to right.
class Runs {
 public:
  static constexpr int past_the_end = 0x7fffffff;

  int begin, end;
  std::byte* color;  ///< Of the pixel `begin`.
  std::byte* depth;

  WEFT_KERNEL void start(const composite::Source& source, composite::Row row) {
    pixel_ = source.pixel;
    mask_ = nullptr;
    origin_ = blocks_ = block_ = 0;
    left_ = begin = source.drawn.left;
    right_ = end = source.drawn.right;
    color = depth = nullptr;
    if (!row.crosses(source.drawn)) {
      begin = end = past_the_end;
    } else if (source.packed) {
      start_packed(source.shape(0), source.raster.color, row.turn - source.raster.top);
    } else {
      color = source.raster.color_at(begin, row, pixel_.color_bytes);
      depth = source.raster.depth_at(begin, row);
    }
  }

  WEFT_KERNEL void next() {
    const int first = find(block_, 0);
    if (first >= blocks_) {
      begin = end = past_the_end;
      return;
    }
    color = color_at(end);
    depth = depth_at(end);
    block_ = find(first, ~std::uint64_t{0});
    begin = max(origin_ + first * block_pixels, left_);
    end = min(origin_ + block_ * block_pixels, right_);
  }

  [[nodiscard]] WEFT_KERNEL std::byte* color_at(int x) const {
    return color + std::int64_t{x - begin} * pixel_.color_bytes;
  }
  [[nodiscard]] WEFT_KERNEL std::byte* depth_at(int x) const {
    return depth ? depth + std::int64_t{x - begin} * 4 : nullptr;
  }

 private:
  WEFT_KERNEL void start_packed(const PackedShape& shape, std::byte* packed, int index) {
    PackedRow* entry = shape.entry(packed, index);
    mask_ = mask_of(entry);
    origin_ = shape.origin();
    blocks_ = shape.blocks();
    color = pixels_of(packed, *entry);
    if (pixel_.has_depth) depth = color + std::size_t{entry->count} * pixel_.color_bytes;
    end = begin;
    next();
  }

  /// The first block from `block` on whose bit differs from those of `skipped`.
  [[nodiscard]] WEFT_KERNEL int find(int block, std::uint64_t skipped) const {
    for (; block < blocks_; block = (block | 63) + 1)
      if (const std::uint64_t bits = (mask_[block / 64] ^ skipped) >> block % 64)
        return block + lowest_bit(bits);
    return blocks_;
  }

  PixelShape pixel_;
  const std::uint64_t* mask_;
  int left_, right_, origin_, blocks_, block_;
};

}  // namespace weft::WEFT_TARGET
