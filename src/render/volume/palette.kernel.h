#pragma once

// From a sample's value and gradient to its colour.

#include "core/lane_math.h"
#include "core/lane_pairs.h"
#include "render/lighting.kernel.h"
#include "render/volume/march_jobs.h"

namespace weft::WEFT_TARGET {

/// Within the palette's columns, and 0 for NaN.
WEFT_KERNEL Float palette_coordinate(const PaletteView& palette, Float sample) {
  Float coordinate = fma(sample - palette.bias, splat(palette.gain), splat(palette.offset));
  if (palette.warp_gain != 0) {
    const Float octaves = log2(clamp(1.f + abs(coordinate), 1.f, 1e38f));
    coordinate = fma(coordinate < 0.f ? -octaves : octaves, splat(palette.warp_gain),
                     splat(palette.warp_offset));
  }
  return abs(sample) < 3e38f ? clamp(coordinate, 1.f, to_float(palette.columns - 1)) : Float{};
}

/// A colour that is not premultiplied and runs up to `palette_white`.
struct Sample {
  Float3 color;
  Float alpha;
};

WEFT_KERNEL Sample look_up(const PaletteEntry* palette, const Int& index) {
  const auto* indices = reinterpret_cast<const std::int32_t*>(&index);
  const Words entry =
      fetch_pairs([&](int i) { return palette + load<std::uint32_t>(indices + i); });
  const Int rgb = entry.second;
  return {{to_float(rgb & 1023), to_float(rgb >> 10 & 1023), to_float(rgb >> 20)},
          bit_cast<Float>(entry.first)};
}

/// Where the row for a gradient of this squared slope starts.
WEFT_KERNEL Int palette_row(const PaletteView& palette, Float squared_slope) {
  const Float row = fma(sqrt(squared_slope), splat(palette.rows_per_slope), splat(0.5f));
  return to_int(clamp(row, 0.f, to_float(palette.rows - 1))) * palette.columns;
}

/// Where the field is flat the normal shrinks to nothing, and an even light takes over.
WEFT_KERNEL Light light_on(const Lamps& lamps, const Float3& gradient, const Float3& to_eye) {
  const Float inverse = 1.f / sqrt(dot(gradient, gradient) + 1.f);
  const Light lights = light(lamps, gradient * inverse, to_eye);
  return {fma(inverse * inverse, splat(0.6f), lights.diffuse), lights.specular * palette_white};
}

WEFT_KERNEL Float3 lit(const Float3& color, const Light& lights) {
  const auto channel = [&](Float plain) {
    return min(fma(plain, lights.diffuse, lights.specular), splat(palette_white));
  };
  return {channel(color.x), channel(color.y), channel(color.z)};
}

}  // namespace weft::WEFT_TARGET
