#pragma once

#include "composite/pixels/jobs.h"

namespace weft::composite {

/// What pixels look like at one stage of a frame, and how they merge there.
struct Form {
  PixelShape pixel;
  Operator merge;
  Blank blank;

  [[nodiscard]] bool deep() const { return merge == Operator::deep; }
  [[nodiscard]] PackedShape shape(const Rect& drawn, int rows) const {
    return deep() ? deep_shape(rows) : PackedShape{pixel, rows, drawn.left, drawn.right};
  }

  /// A raster of `rows` rows of `width` pixels, each row's depths after its colours.
  [[nodiscard]] std::size_t raster_bytes(int width, int rows) const {
    return rows * (color_stride(width) + depth_stride(width));
  }
  /// The rows are `turns`, and the columns those of `area`.
  [[nodiscard]] Raster raster(std::byte* memory, const Rect& area, Turns turns) const {
    const std::size_t colors = color_stride(area.width());
    const auto stride = static_cast<std::int64_t>(raster_bytes(area.width(), 1));
    return {
        memory, pixel.has_depth ? memory + colors : nullptr, stride, stride, area.left, turns.begin,
        true};
  }

 private:
  [[nodiscard]] std::size_t color_stride(std::size_t width) const {
    return packed_aligned(width * pixel.color_bytes);
  }
  [[nodiscard]] std::size_t depth_stride(std::size_t width) const {
    return pixel.has_depth ? packed_aligned(width * 4) : 0;
  }
};

}  // namespace weft::composite
