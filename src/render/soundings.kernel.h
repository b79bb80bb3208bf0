#pragma once

#include "image/color.kernel.h"
#include "render/soundings.h"

namespace weft::WEFT_TARGET {

inline constexpr float endless = 1e30f;

/// The view's z at a depth, endless for an empty one. `view` has those members of a View.
template <class Frustum>
WEFT_KERNEL Float z_at(const Frustum& view, Float depth) {
  const Float z = view.orthographic ? fma(depth, splat(view.far_z - view.near_z), splat(view.far_z))
                                    : view.near_z / max(-depth, splat(1e-30f));
  return depth < empty_depth ? z : splat(endless);
}

WEFT_KERNEL Mask is_sounded(Int x, Int y) { return ((x | y) & 1) == 0; }

WEFT_KERNEL Words sounding_of(Float blue, Float alpha) {
  return {Int{}, quantised(blue, 65535) | quantised(alpha, 65535) << 16};
}

/// `moment` is the sum of each z times its share of `alpha`.
WEFT_KERNEL Words sounding_of(const SoundingScale& scale, Float moment, Float alpha) {
  return sounding_of((moment - alpha * scale.front) * scale.per_z, alpha);
}

/// Of equal columns, the nearest is the largest.
WEFT_KERNEL Float sounded_peak(const SoundingScale& scale, Float column, Float z) {
  if (!scale.wanted()) return column;
  return floor(column) + clamp(1.f - (z - scale.front) * scale.per_z, 0, 1) * peak_nearness_share;
}

/// Writes those of the lanes' soundings that belong to an image of a frame `width` wide.
WEFT_KERNEL void write_soundings(const Words& soundings, Int x, Int y, Mask which, int width,
                                 Rgba16* image) {
  alignas(8) Rgba16 pixels[lanes];
  store_pairs(pixels, soundings);
  const Int places = (y >> 1) * ((width + 1) / 2) + (x >> 1);
  for (unsigned rest = mask_bits(which & is_sounded(x, y)); rest != 0; rest &= rest - 1) {
    const int i = lanes > 1 ? lowest_bit(rest) : 0;
    image[lane(places, i)] = pixels[i];
  }
}

}  // namespace weft::WEFT_TARGET
