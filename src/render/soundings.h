#pragma once

// Soundings tell how deep translucent things lie. A sounding is a colour whose blue is a distance,
// so blending them, in a ray or between ranks, gives the mean distance of what is seen. They are
// taken along with the colours, at every other pixel of every other row.

#include "core/inline.h"
#include "weft/rect.h"

namespace weft {

struct SoundingScale {
  /// Blue is (z - front) * per_z, for the view's z. No soundings are taken if `per_z` is 0.
  float front = 0, per_z = 0;
  // As in the View.
  bool orthographic = false;
  float near_z = 0, far_z = 0;

  [[nodiscard]] WEFT_INLINE bool wanted() const { return per_z != 0; }
};

/// While sounding, a peak is a whole column of the palette, plus this times (1 - blue).
inline constexpr float peak_nearness_share = 0.875f;

/// The soundings among some pixels.
WEFT_INLINE Rect sounded(const Rect& pixels) {
  return {(pixels.left + 1) / 2, (pixels.top + 1) / 2, (pixels.right + 1) / 2,
          (pixels.bottom + 1) / 2};
}
WEFT_INLINE Extent sounded(Extent size) { return {(size.width + 1) / 2, (size.height + 1) / 2}; }

}  // namespace weft
