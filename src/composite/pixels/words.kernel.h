#pragma once

// Pixels of 1, 2 or 4 words, a pixel a lane.

#include "image/color.kernel.h"

namespace weft::WEFT_TARGET {

template <int Size>
struct PixelWords {
  Int word[Size];
};

/// Both take the first `count` pixels, or all if there are fewer lanes.
template <int Size>
WEFT_KERNEL PixelWords<Size> load_pixels(const std::byte* from, int count) {
  const auto part = [&](int i) {
    return load_first<Int>(from + i * sizeof(Int), min(count, lanes) * Size - i * lanes);
  };
  if constexpr (Size == 1) {
    return {{part(0)}};
  } else if constexpr (Size == 2) {
    const Words both = split(part(0), part(1));
    return {{both.first, both.second}};
  } else {
    const Words low = split(part(0), part(1));
    const Words high = split(part(2), part(3));
    const Words even = split(low.first, high.first);
    const Words odd = split(low.second, high.second);
    return {{even.first, odd.first, even.second, odd.second}};
  }
}

template <int Size>
WEFT_KERNEL void store_pixels(std::byte* to, const PixelWords<Size>& pixels, int count) {
  const auto put = [&](int i, const Words& parts) {
    const int words = min(count, lanes) * Size - i * lanes;
    store_first(to + i * sizeof(Int), parts.first, words);
    store_first(to + (i + 1) * sizeof(Int), parts.second, words - lanes);
  };
  const Int* word = pixels.word;
  if constexpr (Size == 1) {
    store_first(to, word[0], count);
  } else if constexpr (Size == 2) {
    put(0, join({word[0], word[1]}));
  } else {
    const Words even = join({word[0], word[2]});
    const Words odd = join({word[1], word[3]});
    put(0, join({even.first, odd.first}));
    put(2, join({even.second, odd.second}));
  }
}

/// Premultiplied colours of 4, 8 or 16 bytes.
WEFT_KERNEL Color load_colors(const std::byte* from, int color_bytes, int count) {
  if (color_bytes == 4) return from_rgba8(load_pixels<1>(from, count).word[0]);
  if (color_bytes == 8) {
    const PixelWords<2> pixels = load_pixels<2>(from, count);
    return from_rgba16({pixels.word[0], pixels.word[1]});
  }
  const PixelWords<4> pixels = load_pixels<4>(from, count);
  const auto channel = [&](int i) { return bit_cast<Float>(pixels.word[i]); };
  return {{channel(0), channel(1), channel(2)}, channel(3)};
}

WEFT_KERNEL void store_colors(std::byte* to, int color_bytes, const Color& color, int count) {
  if (color_bytes == 4) return store_pixels<1>(to, {{to_rgba8(color)}}, count);
  if (color_bytes == 8) {
    const Words words = to_rgba16(color);
    return store_pixels<2>(to, {{words.first, words.second}}, count);
  }
  store_pixels<4>(to,
                  {{bit_cast<Int>(color.rgb.x), bit_cast<Int>(color.rgb.y),
                    bit_cast<Int>(color.rgb.z), bit_cast<Int>(color.alpha)}},
                  count);
}

}  // namespace weft::WEFT_TARGET
