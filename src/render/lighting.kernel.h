#pragma once

// The lights, which move with the camera: a key light above and to the left, and a fill at the eye.

#include "core/lanes.h"

namespace weft::WEFT_TARGET {

/// A lit colour is `color * diffuse + specular`.
struct Light {
  Float diffuse, specular;
};

/// `normal` and `to_eye` are unit vectors of view space. Both sides of a surface are lit alike.
WEFT_KERNEL Light light(const Float3& normal, const Float3& to_eye) {
  const auto along = [&](Float x, Float y, Float z) {
    return fma(normal.x, x, fma(normal.y, y, normal.z * z));
  };
  const Float facing = along(to_eye.x, to_eye.y, to_eye.z);
  const Float side = facing < 0.f ? splat(-1.f) : splat(1.f);
  const Float key = max(side * along(splat(-0.39f), splat(0.55f), splat(-0.738512f)), Float{});
  // Halfway between the key light and the view's axis.
  Float gloss = along(splat(-0.209152f), splat(0.294958f), splat(-0.932339f));
  WEFT_UNROLL
  for (int squaring = 0; squaring < 5; ++squaring) gloss = max(gloss * gloss, splat(1e-9f));
  return {fma(key, splat(0.55f), fma(abs(facing), splat(0.3f), splat(0.22f))), gloss * 0.16f};
}

}  // namespace weft::WEFT_TARGET
