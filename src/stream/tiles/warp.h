#pragma once

#include "core/inline.h"
#include "weft/rect.h"

namespace weft::stream::tiles {

/// Places in a reference are in this many parts of a pixel.
inline constexpr int subpixel_bits = 4, subpixels = 1 << subpixel_bits;

/// Finds in a reference what a frame shows at a pixel and a level of nearness. The decoder repeats
/// each operation in single precision, so their order is part of the format.
struct Warp {
  /// From (x, y, level, 1) to the reference's (x, y, level, 1), times any factor.
  float rows[4][4];

  template <class Float>
  struct Place {
    Float x, y;  ///< In subpixels, with a pixel to the right and one below.
    Float level;
  };

  /// For single values or lanes. The reference has at least 2 by 2 pixels.
  template <class Float>
  WEFT_INLINE Place<Float> place(Float x, Float y, Float level, Extent reference) const {
    const Float scale = 1.f / row(3, x, y, level);
    return {within(row(0, x, y, level) * scale, reference.width),
            within(row(1, x, y, level) * scale, reference.height), row(2, x, y, level) * scale};
  }

 private:
  template <class Float>
  WEFT_INLINE Float row(int i, Float x, Float y, Float level) const {
    return rows[i][0] * x + (rows[i][1] * y + rows[i][3]) + rows[i][2] * level;
  }

  /// NaN becomes 0.
  template <class Float>
  WEFT_INLINE static Float within(Float place, int pixels) {
    const Float last = Float{} + static_cast<float>((pixels - 1) * subpixels - 1);
    return place > 0.f ? (place < last ? place : last) : Float{};
  }
};

}  // namespace weft::stream::tiles
