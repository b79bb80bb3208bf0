#pragma once

// Blending of 8-bit pixels in whole numbers. It rounds as blending in floats does.

#include "core/lanes.h"

namespace weft::WEFT_TARGET {

#if WEFT_LANES == 1

WEFT_KERNEL Uint over_rgba8(Uint front, Uint back) {
  const Uint clear = (front >> 24) ^ 255;
  Uint sum = 0;
  WEFT_UNROLL
  for (int shift = 0; shift < 32; shift += 8)
    sum |= min((front >> shift & 255) + ((back >> shift & 255) * clear + 127) / 255, 255U) << shift;
  return sum;
}

#else

WEFT_KERNEL Uint over_rgba8(Uint front, Uint back) {
  using Halves = std::uint16_t __attribute__((vector_size(sizeof(Uint))));
  using Bytes = std::uint8_t __attribute__((vector_size(sizeof(Uint))));
  // Not `~front`, for which g++ 12 makes each pass of a loop wait for the one before.
  const Uint clear = (front >> 24) ^ 255;
  const auto dimmed = [factor = bit_cast<Halves>(clear | clear << 16)](Halves channels) {
    const Halves product = channels * factor + 128;
    return product + (product >> 8);  // The high bytes hold the quotients by 255.
  };
  const auto behind = bit_cast<Halves>(back);
  const auto added = bit_cast<Bytes>(dimmed(behind & 255) >> 8 | (dimmed(behind >> 8) & 0xff00));
  const auto near = bit_cast<Bytes>(front);
  const Bytes sum = near + added;
  return bit_cast<Uint>(sum < near ? Bytes{} + 255 : sum);
}

#endif

}  // namespace weft::WEFT_TARGET
