#pragma once

// Logarithm and power from multiplications and additions, because each maths library rounds its own
// way. Both are good to about 1e-6.

#include "core/lanes.h"

namespace weft::WEFT_TARGET {

/// For positive, normal numbers.
WEFT_KERNEL Float log2(Float a) {
  constexpr int sqrt_half = 0x3f3504f3;
  const Int exponent = (bit_cast<Int>(a) - sqrt_half) >> 23;
  const auto mantissa = bit_cast<Float>(bit_cast<Int>(a) - exponent * (1 << 23));
  // The series of 2 atanh(s) / ln 2.
  const Float s = (mantissa - 1.f) / (mantissa + 1.f);
  const Float s2 = s * s;
  Float sum = fma(s2, splat(0.41219858f), splat(0.57707802f));
  sum = fma(s2, sum, splat(0.96179669f));
  sum = fma(s2, sum, splat(2.88539008f));
  return fma(s, sum, to_float(exponent));
}

/// Arguments are held within -126 and 126.
WEFT_KERNEL Float exp2(Float a) {
  a = clamp(a, -126.f, 126.f);
  const Float whole = floor(a + 0.5f);
  const Float x = (a - whole) * 0.69314718f;
  Float sum = fma(x, splat(1.f / 720), splat(1.f / 120));
  sum = fma(x, sum, splat(1.f / 24));
  sum = fma(x, sum, splat(1.f / 6));
  sum = fma(x, sum, splat(0.5f));
  sum = fma(x, sum, splat(1.f));
  sum = fma(x, sum, splat(1.f));
  return sum * bit_cast<Float>((to_int(whole) + 127) << 23);
}

}  // namespace weft::WEFT_TARGET
