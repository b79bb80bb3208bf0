#include "render/color_scale.h"

#include <algorithm>
#include <cmath>

namespace weft {

double ColorScale::position_of(double value) const {
  if (!log) return (value - low) / (high - low);
  return value <= 0 ? 0 : std::log(value / low) / std::log(high / low);
}

double ColorScale::value_at(double position) const {
  return log ? low * std::pow(high / low, position) : std::lerp(low, high, position);
}

Vec3 ColorScale::color_at(double position) const {
  const auto after = std::ranges::upper_bound(stops, position, {}, &Stop::position);
  if (after == stops.begin()) return after->color;
  const Stop& before = after[-1];
  if (after == stops.end()) return before.color;
  const double t = (position - before.position) / (after->position - before.position);
  return before.color + (after->color - before.color) * t;
}

}  // namespace weft
