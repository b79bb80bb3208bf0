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

using Halves = std::uint16_t __attribute__((vector_size(sizeof(Uint))));

#if defined(WEFT_TARGET_AVX512)
WEFT_KERNEL Halves high_product(Halves a, Halves b) {
  return bit_cast<Halves>(_mm512_mulhi_epu16(bit_cast<__m512i>(a), bit_cast<__m512i>(b)));
}
WEFT_KERNEL Uint add_bytes_up_to_255(Uint a, Halves b) {
  return bit_cast<Uint>(_mm512_adds_epu8(bit_cast<__m512i>(a), bit_cast<__m512i>(b)));
}
#elif defined(WEFT_TARGET_AVX2)
WEFT_KERNEL Halves high_product(Halves a, Halves b) {
  return bit_cast<Halves>(_mm256_mulhi_epu16(bit_cast<__m256i>(a), bit_cast<__m256i>(b)));
}
WEFT_KERNEL Uint add_bytes_up_to_255(Uint a, Halves b) {
  return bit_cast<Uint>(_mm256_adds_epu8(bit_cast<__m256i>(a), bit_cast<__m256i>(b)));
}
#else
WEFT_KERNEL Halves high_product(Halves a, Halves b) {
  return vuzp2q_u16(vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b))),
                    vreinterpretq_u16_u32(vmull_high_u16(a, b)));
}
WEFT_KERNEL Uint add_bytes_up_to_255(Uint a, Halves b) {
  return bit_cast<Uint>(vqaddq_u8(bit_cast<uint8x16_t>(a), bit_cast<uint8x16_t>(b)));
}
#endif

WEFT_KERNEL Uint over_rgba8(Uint front, Uint back) {
  // Not `~front`, for which g++ 12 makes each pass of a loop wait for the one before.
  const Uint clear = (front >> 24) ^ 255;
  const auto dimmed = [factor = bit_cast<Halves>(clear | clear << 16)](Halves channels) {
    return high_product(channels * factor + 128, Halves{} + 257);  // divides by 255
  };
  const auto behind = bit_cast<Halves>(back);
  return add_bytes_up_to_255(front, dimmed(behind & 255) | dimmed(behind >> 8) << 8);
}

#endif

}  // namespace weft::WEFT_TARGET
