#include "frame/coloring.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "frame/field_lookup.h"
#include "scene/colormaps.h"

namespace weft {
namespace {

Vec3 rank_color(int rank) {
  // Steps of the golden angle keep neighbouring ranks far apart in hue.
  const double hue = 0.6 + 0.618034 * rank;
  const auto wave = [&](double shift) { return 0.6 + 0.35 * std::cos(2 * M_PI * (hue - shift)); };
  return {wave(0), wave(1.0 / 3), wave(2.0 / 3)};
}

/// Gives a scale over a single value, or none, some width around it.
void widen(ColorScale& scale) {
  if (!(scale.low <= scale.high)) scale.low = scale.high = scale.log ? 1 : 0;
  if (scale.low < scale.high) return;
  const double reach = scale.low == 0 ? 1 : std::abs(scale.low) / 2;
  scale.low -= reach;
  scale.high += reach;
}

/// Stops in field values keep their values unless a range is given, over which they are stretched.
std::vector<ColorScale::Stop> own_stops(const Coloring& coloring, const ColorScale& scale) {
  ColorScale span = scale;
  if (coloring.range) {
    span = {coloring.stops.front().value, coloring.stops.back().value,
            scale.log && coloring.stops.front().value > 0};
    widen(span);
  }
  std::vector<ColorScale::Stop> stops;
  for (const ColorStop& stop : coloring.stops)
    stops.push_back({span.position_of(stop.value), to_vec(stop.color)});
  return stops;
}

}  // namespace

std::optional<Vec3> solid_color(const Coloring& coloring, std::span<const FieldInfo> fields,
                                int rank) {
  if (coloring.solid) return to_vec(*coloring.solid);
  if (coloring.by_rank) return rank_color(rank);
  if (coloring.field.empty() || find_field(fields, coloring.field)) return std::nullopt;
  const std::optional<Rgb> named = named_color(coloring.field);
  return named ? std::optional(to_vec(*named)) : std::nullopt;
}

Vec3 layer_color(std::size_t n) {
  constexpr std::array<Vec3, 6> colors{{{0.66, 0.76, 0.88},
                                        {0.93, 0.62, 0.29},
                                        {0.45, 0.73, 0.52},
                                        {0.86, 0.42, 0.42},
                                        {0.68, 0.56, 0.82},
                                        {0.89, 0.82, 0.45}}};
  return colors[n % colors.size()];
}

std::vector<ColorScale::Stop> stops_named(std::string_view name) {
  std::vector<ColorScale::Stop> stops;
  for (const ColorStop& stop : colormap_stops(name))
    stops.push_back({stop.value, to_vec(stop.color)});
  return stops;
}

std::vector<ColorScale::Stop> stops_for(const ValueRange& range) {
  const bool signed_values = std::min(-range.low, range.high) > 0.2 * (range.high - range.low);
  return stops_named(signed_values && !range.empty() ? "coolwarm" : "viridis");
}

ColorScale color_scale(const Coloring& coloring, const ValueRange& range, ColorScale fallback,
                       const std::string& title) {
  ColorScale scale = std::move(fallback);
  scale.log = coloring.log;
  if (!coloring.stops.empty()) {
    scale.low = coloring.stops.front().value;
    scale.high = coloring.stops.back().value;
  }
  if (coloring.range) {
    scale.low = (*coloring.range)[0];
    scale.high = (*coloring.range)[1];
  }
  if (scale.log && !(scale.low > 0)) {
    if (!(scale.high > 0 && range.lowest_positive <= scale.high))
      fail("a log scale needs positive values, and '{}' has none", title);
    scale.low = range.lowest_positive;
  }
  widen(scale);
  if (!coloring.stops.empty())
    scale.stops = own_stops(coloring, scale);
  else if (!coloring.colormap.empty())
    scale.stops = stops_named(coloring.colormap);
  return scale;
}

}  // namespace weft
