#include "render/volume/transfer_function.h"

#include <algorithm>
#include <cmath>

#include "core/geometry.h"

namespace weft {

double Curve::at(double x) const {
  if (points.empty()) return 1;
  const auto after = std::ranges::upper_bound(points, x, {}, &Point::x);
  if (after == points.begin()) return after->y;
  const Point& before = after[-1];
  if (after == points.end()) return before.y;
  return std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x));
}

TransferFunction::Sample TransferFunction::at(double value, double gradient) const {
  const double factor = gradient_factors.at(gradient);
  if (regions.empty())
    return {colors.color_at(colors.position_of(value)), opacities.at(value) * factor};
  Sample sample{};
  for (const Region& region : regions)
    if (value >= region.value[0] && value <= region.value[1] && gradient >= region.gradient[0] &&
        gradient <= region.gradient[1])
      sample = {region.color, region.opacity * factor};
  return sample;
}

double TransferFunction::clear_up_to() const {
  if (!regions.empty())
    return std::nextafter(std::ranges::min(regions, {}, &Region::value).value[0], -infinity);
  double clear = -infinity;
  for (const Curve::Point& point : opacities.points) {
    if (point.y > 0) break;
    clear = point.x;
  }
  return clear;
}

std::vector<double> TransferFunction::opacity_breaks() const {
  std::vector<double> breaks;
  for (const Region& region : regions)
    breaks.insert(breaks.end(), {region.value[0], region.value[1]});
  if (regions.empty())
    for (const Curve::Point& point : opacities.points) breaks.push_back(point.x);
  std::ranges::sort(breaks);
  return breaks;
}

std::vector<double> TransferFunction::color_breaks() const {
  std::vector<double> breaks;
  if (regions.empty())
    for (const ColorScale::Stop& stop : colors.stops)
      breaks.push_back(colors.value_at(stop.position));
  return breaks;
}

std::vector<double> TransferFunction::value_breaks() const {
  std::vector<double> breaks;
  std::ranges::merge(opacity_breaks(), color_breaks(), std::back_inserter(breaks));
  return breaks;
}

std::vector<double> TransferFunction::gradient_breaks() const {
  std::vector<double> breaks;
  for (const Region& region : regions)
    breaks.insert(breaks.end(), {region.gradient[0], region.gradient[1]});
  for (const Curve::Point& point : gradient_factors.points) breaks.push_back(point.x);
  std::ranges::sort(breaks);
  return breaks;
}

}  // namespace weft
