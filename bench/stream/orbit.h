#pragma once

#include <vector>

#include "judge.h"
#include "weft/scene.h"

namespace weft::bench {

/// Frames of a scene, from a camera that circles it.
struct Orbit {
  double pivot = 0;  ///< From the eye to the middle of the circle.
  std::vector<test::OwnedFrame> frames;
};

[[nodiscard]] Orbit draw_orbit(const Scene& scene, int frames, double degrees_a_frame);

}  // namespace weft::bench
