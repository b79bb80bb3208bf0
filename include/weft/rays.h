#pragma once

#include <array>
#include <string>
#include <vector>

namespace weft {

/// What one ray finds in a lattice. Distances are in the scene's units. What it does not find, for
/// want of fluid or of a field, is NaN.
struct LatticeRay {
  float distance;  ///< To the first fluid site: from the eye, or from its plane if orthographic.
  float length;    ///< In fluid; 0 if it meets none.
  float pressure;  ///< Or density, at the first fluid site.
  float stress;    ///< Likewise; the magnitude of a tensor.
  /// The mean of the sites' colours, from 0 to 1, weighted by the length in each and by the fog.
  std::array<float, 3> velocity_color, stress_color;
};

struct RayValues {
  int width = 0;
  int height = 0;
  std::vector<LatticeRay> rays;  ///< Row by row from the top.
  /// The fields that were taken for these; empty where the data has none.
  std::string velocity, pressure, stress;
};

}  // namespace weft
