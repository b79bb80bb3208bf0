#pragma once

// The lights, which move with the camera: a key light above and to the left, and a fill at the eye.

#include "core/lanes.h"
#include "render/lamps.h"

namespace weft::WEFT_TARGET {

/// A lit colour is `color * diffuse + specular`.
struct Light {
  Float diffuse, specular;
};

/// `normal` and `to_eye` are unit vectors of view space. Both sides of a surface are lit alike.
WEFT_KERNEL Light light(const Lamps& lamps, const Float3& normal, const Float3& to_eye) {
  const auto along = [&](const Float3& way) {
    return fma(normal.x, way.x, fma(normal.y, way.y, normal.z * way.z));
  };
  const Float facing = along(to_eye);
  const Float side = facing < 0.f ? splat(-1.f) : splat(1.f);
  const Float key = max(side * along(splat(lamps.key)), Float{});
  Float gloss = along(splat(lamps.halfway));
  WEFT_UNROLL
  for (int squaring = 0; squaring < 5; ++squaring) gloss = max(gloss * gloss, splat(1e-9f));
  return {fma(key, splat(0.55f), fma(abs(facing), splat(0.3f), splat(0.22f))), gloss * 0.16f};
}

}  // namespace weft::WEFT_TARGET
