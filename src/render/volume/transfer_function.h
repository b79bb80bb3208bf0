#pragma once

#include <array>
#include <vector>

#include "render/color_scale.h"

namespace weft {

/// Linear between its points, which ascend, and constant beyond them.
struct Curve {
  struct Point {
    double x, y;
  };
  std::vector<Point> points;

  /// 1 if there are no points.
  [[nodiscard]] double at(double x) const;
};

/// Gives a sample its colour and opacity from its value and, if two-dimensional, the magnitude of
/// its gradient.
struct TransferFunction {
  struct Region {
    std::array<double, 2> value, gradient;
    Vec3 color;
    double opacity;
  };
  struct Sample {
    Vec3 color;
    double opacity;
  };

  ColorScale colors;
  Curve opacities;
  Curve gradient_factors;
  std::vector<Region> regions;  ///< If any, these replace `colors` and `opacities`.
  double unit_distance = 1;     ///< The distance over which an opacity holds.

  [[nodiscard]] bool uses_gradient() const {
    return !regions.empty() || !gradient_factors.points.empty();
  }
  [[nodiscard]] Sample at(double value, double gradient) const;
  /// No value up to this one shows. It may be minus infinity.
  [[nodiscard]] double clear_up_to() const;

  /// Where the function bends or jumps, ascending.
  [[nodiscard]] std::vector<double> opacity_breaks() const;
  [[nodiscard]] std::vector<double> color_breaks() const;
  [[nodiscard]] std::vector<double> value_breaks() const;  ///< Both of those.
  [[nodiscard]] std::vector<double> gradient_breaks() const;
};

}  // namespace weft
