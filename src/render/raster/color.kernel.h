#pragma once

// Colours from palettes and textures.

#include "core/lane_math.h"
#include "render/raster/elements.kernel.h"

namespace weft::WEFT_TARGET {

struct StraightColor {
  Float3 rgb;
  Float alpha;
};

WEFT_KERNEL StraightColor operator*(const StraightColor& a, const StraightColor& b) {
  return {{a.rgb.x * b.rgb.x, a.rgb.y * b.rgb.y, a.rgb.z * b.rgb.z}, a.alpha * b.alpha};
}

/// Channel `index` of those of `bits` each, from 0 to 1.
WEFT_KERNEL Float channel(Int word, int index, int bits) {
  const int full = (1 << bits) - 1;
  return to_float(word >> index * bits & full) * (1.f / static_cast<float>(full));
}

/// Applies `mix(channel)` to red, green, blue and alpha; `channel(word)` reads it from an Rgba8.
template <class Mix>
WEFT_KERNEL StraightColor mix_rgba8(const Mix& mix) {
  const auto mixed = [&](int index) {
    return mix([=](Int word) { return channel(word, index, 8); });
  };
  return {{mixed(0), mixed(1), mixed(2)}, mixed(3)};
}

WEFT_KERNEL Uint to_rgba8(const StraightColor& color) {
  const auto byte = [](Float value) {
    return to_uint(to_int(fma(clamp(value, 0, 1), splat(255.f), splat(0.5f))));
  };
  return byte(color.rgb.x) | byte(color.rgb.y) << 8 | byte(color.rgb.z) << 16 |
         byte(color.alpha) << 24;
}

WEFT_KERNEL_CALL Vec3f color_between_stops(const raster::Palette& palette, float position) {
  int after = 0;
  for (int end = palette.stop_count; after < end;) {
    const int middle = (after + end) / 2;
    if (palette.stops[middle].position <= position)
      after = middle + 1;
    else
      end = middle;
  }
  if (after == 0) return palette.stops[0].color;
  const raster::Palette::Stop& low = palette.stops[after - 1];
  if (after == palette.stop_count) return low.color;
  const raster::Palette::Stop& high = palette.stops[after];
  return low.color +
         (high.color - low.color) * ((position - low.position) / (high.position - low.position));
}

/// From 0 to 1. NaN counts as the lowest value.
WEFT_KERNEL Float position_of_value(const raster::Palette& palette, Float value) {
  if (palette.per_octave != 0)
    value = fma(log2(max(value, splat(1e-37f))), splat(palette.per_octave), splat(0.5f));
  return clamp(value, 0, 1);
}

WEFT_KERNEL Float3 color_of_value(const raster::Palette& palette, Float value) {
  using raster::Palette;
  const Float position = position_of_value(palette, value);
  const Int bin = gather<Int>(palette.bins, to_int(position * float{Palette::bin_count}));
  Float3 color{channel(bin, 0, Palette::channel_bits), channel(bin, 1, Palette::channel_bits),
               channel(bin, 2, Palette::channel_bits)};
  for (unsigned rest = mask_bits(bin == Palette::uneven); rest != 0; rest &= rest - 1) {
    const int i = first_set(rest);
    color =
        select(lane_index() == i, splat(color_between_stops(palette, lane(position, i))), color);
  }
  return color;
}

/// Bilinear and repeating; white in lanes whose `index` names no texture.
WEFT_KERNEL StraightColor color_of_texture(const raster::Paint& paint, Int index, Float u,
                                           Float v) {
  u = clamp(u - floor(u), 0, 1);
  v = clamp(v - floor(v), 0, 1);
  Int texels[4] = {splat(-1), splat(-1), splat(-1), splat(-1)};
  Float across{}, down{};
  for (int i = 0; i < lanes; ++i) {
    if (lane(index, i) < 0 || lane(index, i) >= paint.texture_count) continue;
    const raster::TextureView& texture = paint.textures[lane(index, i)];
    if (!texture.texels) continue;
    const float x = fma(lane(u, i), to_float(texture.width), -0.5f);
    const float y = fma(lane(v, i), to_float(texture.height), -0.5f);
    set_lane(across, i, x - floor(x));
    set_lane(down, i, y - floor(y));
    const auto wrapped = [](int at, int size) { return at < 0 ? size - 1 : at < size ? at : 0; };
    WEFT_UNROLL
    for (int k = 0; k < 4; ++k) {
      const std::int64_t row = wrapped(to_int(floor(y)) + k / 2, texture.height);
      const int column = wrapped(to_int(floor(x)) + k % 2, texture.width);
      set_lane(texels[k], i, load<std::int32_t>(texture.texels + row * texture.width + column));
    }
  }
  return mix_rgba8([&](const auto& of) {
    return lerp(lerp(of(texels[0]), of(texels[1]), across),
                lerp(of(texels[2]), of(texels[3]), across), down);
  });
}

}  // namespace weft::WEFT_TARGET
