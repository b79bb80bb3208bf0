#include "frame/volume_look.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "frame/chosen_layer.h"
#include "frame/coloring.h"

namespace weft {
namespace {

/// Derived opacities hold over this fraction of the subject's size.
constexpr double derived_unit = 0.01;
/// Matter this faint is seen through, and shows no relief.
constexpr double densest_veil = 0.04;
constexpr double most_steps = 1 << 18;

Curve curve_of(const std::vector<OpacityStop>& stops) {
  Curve curve;
  for (const OpacityStop& stop : stops) curve.points.push_back({stop.value, stop.opacity});
  return curve;
}

/// From skin to bone.
std::vector<ColorScale::Stop> tissue_stops(const ValueClasses& classes, const ColorScale& scale) {
  const double dense = std::clamp(scale.position_of(classes.dense), 0.2, 0.8);
  return {{0, {0.93, 0.66, 0.52}},
          {0.6 * dense, {0.80, 0.36, 0.28}},
          {dense, {0.97, 0.84, 0.66}},
          {std::midpoint(dense, 1.0), {1, 0.97, 0.89}},
          {1, {1, 1, 0.98}}};
}

/// The background is clear, faint matter a veil that one sees through, and dense matter solid.
Curve rising_opacities(const ValueClasses& classes, double start) {
  const double veil = densest_veil / 1.4 / std::max(2 * std::cbrt(classes.faint_fraction), 1.0);
  const double span = classes.dense - classes.faint;
  return {{{start, 0},
           {classes.faint, veil},
           {classes.dense - 0.3 * span, 1.3 * veil},
           {classes.dense, 0.85},
           {std::lerp(classes.dense, classes.high, 0.5), 0.98}}};
}

/// Ordinary values are clear, and both tails show.
Curve two_sided_opacities(const ValueClasses& classes) {
  const double centre = classes.background;
  const double reach = std::max(classes.high - centre, centre - classes.low);
  if (!(reach > 0)) return {{{centre, 0.03}}};
  Curve curve;
  constexpr std::array<Curve::Point, 4> side{{{0.15, 0}, {0.45, 0.04}, {0.65, 0.3}, {1, 0.8}}};
  const auto extent = [&](double tail) { return std::max(tail, 0.3 * reach); };
  for (const Curve::Point& point : side) {
    curve.points.insert(curve.points.begin(),
                        {centre - point.x * extent(centre - classes.low), point.y});
    curve.points.push_back({centre + point.x * extent(classes.high - centre), point.y});
  }
  return curve;
}

/// Follows a range that the user chose: clear at its low end, nearly solid at its high end.
Curve ramp_over(const ColorScale& scale, bool peaks) {
  Curve curve;
  for (int i = 0; i <= 16; ++i) {
    const double t = i / 16.0;
    curve.points.push_back({scale.value_at(t), peaks ? std::min(4 * t, 1.0) : 0.6 * t * t});
  }
  return curve;
}

void clear_fill_values(const ValueClasses& classes, Curve& curve) {
  std::vector<Curve::Point>& points = curve.points;
  if (classes.valid_from > -infinity)
    points.insert(points.begin(), {{std::min(classes.valid_from, points.front().x), 0},
                                   {std::min(classes.valid_from, points.front().x), points[0].y}});
  if (classes.valid_to < infinity)
    points.insert(points.end(), {{std::max(classes.valid_to, points.back().x), points.back().y},
                                 {std::max(classes.valid_to, points.back().x), 0}});
}

ColorScale derived_colors(const VolumeField& field, const ValueClasses& classes, double start,
                          bool peaks) {
  ColorScale scale{classes.rises ? start : classes.low, classes.high};
  if (peaks) {
    // Most rays meet one of the few highest values.
    scale.high = std::min({field.range.high, classes.valid_to, 2 * scale.high - scale.low});
    scale.stops = stops_named("inferno");
  } else if (classes.labels) {
    scale.stops = stops_named("turbo");
    // Without the map's ends, which are too dark to show a shape.
    for (ColorScale::Stop& stop : scale.stops) stop.position = (stop.position - 0.1) / 0.85;
    if (classes.faint == classes.high) scale.stops = {{0, layer_color(1)}};
  } else if (classes.rises) {
    scale.stops = field.whole_numbers ? tissue_stops(classes, scale) : stops_named("plasma");
  } else {
    scale.stops = stops_named("coolwarm");
  }
  return scale;
}

/// About the diagonal of a cube that would hold the part `shown` of `all`, with some room around
/// it.
double subject_size(double shown, double all) {
  return std::sqrt(3.0) * std::cbrt(std::min(8 * shown, all));
}

double subject_size(const Grid& grid, const ValueClasses& classes) {
  const double cells = static_cast<double>(grid.cell_box().count());
  return mean_scale(grid.to_world) *
         subject_size(std::max(classes.faint_fraction * cells, 8.0), cells);
}

/// How a field's volume is spread over equal bins of its values.
class VolumeSpread {
 public:
  static constexpr int bins = 512;

  VolumeSpread(const CellSpace& space, const ValueRange& range) : range_(range), before_(bins + 1) {
    const std::vector<double> volumes = space.volumes(range, bins);
    std::partial_sum(volumes.begin(), volumes.end(), before_.begin() + 1);
  }

  [[nodiscard]] double all() const { return before_.back(); }
  [[nodiscard]] double before(int bin) const { return before_[std::clamp(bin, 0, bins)]; }
  [[nodiscard]] double value_at(double bin) const {
    return std::lerp(range_.low, range_.high, bin / bins);
  }
  /// The bin in which `volume` is reached. It is nudged, so that rounding never decides where a sum
  /// of equal cells would meet it exactly.
  [[nodiscard]] int bin_of(double volume) const {
    const auto after = std::ranges::lower_bound(before_, volume * (1 - 1.23e-8));
    return std::max(static_cast<int>(after - before_.begin()) - 1, 0);
  }

 private:
  ValueRange range_;
  std::vector<double> before_;
};

/// The values that fill most of the space, such as a free stream, are clear, and what departs from
/// them shows. Counting cells would not find them, since a mesh is finest where the flow departs.
/// Returns the volume that shows.
double show_departures(const VolumeSpread& spread, Curve& opacities) {
  constexpr int bins = VolumeSpread::bins;
  const double all = spread.all();
  const int centre = spread.bin_of(0.5 * all);
  const int margin = std::max(centre, bins - centre) / 10;
  const int near_below = centre - margin, near_above = centre + margin + 1;
  const int first = std::min(spread.bin_of(0.15 * all), near_below);
  const int end = std::max(spread.bin_of(0.85 * all) + 1, near_above);
  const double below = spread.before(first), above = all - spread.before(end);
  // Where no one value prevails, a veil shows the shape of the whole.
  const bool prevails = spread.before(near_above) - spread.before(near_below) > 0.601 * all;
  const double veil = prevails ? 0 : 0.004;

  // An opacity is reached so far along a tail, or where that share of its volume is left.
  struct Mark {
    double along, left, opacity;
  };
  std::vector<Curve::Point>& points = opacities.points;
  for (const auto& [along, left, opacity] :
       {Mark{0, 1, veil}, {0.25, 0.5, 0.02}, {0.6, 0.15, 0.12}, {1, 0.02, 0.6}}) {
    const double low = std::max<double>(first * (1 - along), spread.bin_of(left * below));
    const double high =
        std::min<double>(std::lerp(end, bins, along), spread.bin_of(all - left * above) + 1);
    if (below > 0) points.insert(points.begin(), {spread.value_at(low), opacity});
    if (above > 0) points.push_back({spread.value_at(std::max<double>(high, end)), opacity});
  }
  if (points.empty()) points = {{spread.value_at(centre), 0.03}};
  return prevails && below + above > 0 ? below + above : all;
}

void derive_flow_look(const Layer& layer, const VolumeField& field, const CellSpace& space,
                      VolumeStyle& style) {
  const ValueClasses classes = field.classes();
  const ValueRange bulk{classes.low, classes.high};
  const ValueRange colored = layer.color.log || style.peaks ? field.range : bulk;
  TransferFunction& transfer = style.transfer;
  transfer.colors =
      color_scale(layer.color, field.range, {colored.low, colored.high, false, stops_for(colored)},
                  field.title);
  const VolumeSpread spread(space, bulk);
  double shown = spread.all();
  if (style.peaks || layer.color.range || layer.color.log)
    transfer.opacities = ramp_over(transfer.colors, style.peaks);
  else
    shown = show_departures(spread, transfer.opacities);
  if (!style.peaks) clear_fill_values(classes, transfer.opacities);

  // A thin case is seen through its thickness.
  const Vec3 sides = space.bounds.extent();
  const double size =
      std::min(subject_size(shown, spread.all()), 3 * std::min({sides.x, sides.y, sides.z}));
  if (size > 0) transfer.unit_distance = derived_unit * size;
}

void derive_look(const Layer& layer, const VolumeField& field, const Grid& grid,
                 VolumeStyle& style) {
  const ValueClasses classes = field.classes();
  const double start =
      std::lerp(classes.background, classes.faint, field.whole_numbers ? 0.6 : 0.15);
  ColorScale scale = derived_colors(field, classes, start, style.peaks);
  if (layer.color.log) scale = {field.range.low, field.range.high, false, scale.stops};
  TransferFunction& transfer = style.transfer;
  transfer.colors = color_scale(layer.color, field.range, scale, field.title);

  if (style.peaks || layer.color.range || layer.color.log)
    transfer.opacities = ramp_over(transfer.colors, style.peaks);
  else if (classes.labels)
    transfer.opacities = {{{0.3 * classes.faint, 0}, {0.7 * classes.faint, 0.8}}};
  else
    transfer.opacities =
        classes.rises ? rising_opacities(classes, start) : two_sided_opacities(classes);
  if (!style.peaks) clear_fill_values(classes, transfer.opacities);

  // In a scan only the borders between tissues are lit, and not the noise within them.
  if (classes.rises && field.whole_numbers && !classes.labels) style.flat_slope = 6;
  if (classes.labels) style.flat_slope *= classes.faint / classes.high;
  const double size = subject_size(grid, classes);
  transfer.unit_distance = derived_unit * size;
  // A small subject is magnified, and the empty space around it costs no samples.
  if (!layer.step) style.step = std::clamp(size / 200, style.step / 8, style.step);
}

/// The side of a cube of a cell's mean volume, or about that.
double mean_spacing(const VolumeField& field) {
  if (const Grid* grid = std::get_if<Grid>(&field.space)) return mean_scale(grid->to_world);
  const auto& space = std::get<CellSpace>(field.space);
  const Vec3 sides = space.bounds.extent();
  const double spacing = std::cbrt(sides.x * sides.y * sides.z / static_cast<double>(space.cells));
  return std::isnormal(spacing) ? spacing : 1;
}

std::optional<Legend> legend_of(const VolumeField& field, const VolumeStyle& style) {
  const TransferFunction& transfer = style.transfer;
  if (transfer.colors.stops.size() < 2 || !transfer.regions.empty()) return std::nullopt;
  return Legend{field.title, transfer.colors};
}

}  // namespace

std::string why_clear(const std::string& name, const ValueRange& range) {
  if (range.empty()) return fmt::format("the volume is empty: '{}' has no finite value", name);
  return fmt::format("the volume is clear: '{}' runs from {:.6g} to {:.6g}", name, range.low,
                     range.high);
}

double step_of(const Layer& layer, const Grid& grid) {
  const Vec3 spacing = grid.spacing();
  const double across = length(grid.bounds().extent());
  const double finest = across / most_steps;
  if (!layer.step)
    return std::clamp(std::min({spacing.x, spacing.y, spacing.z}), finest, across / 200);
  if (*layer.step < finest)
    fail("a step of {} would take {:.3g} samples across the volume\n  The smallest step is {:.3g}.",
         *layer.step, across / *layer.step, finest * 1.01);
  return *layer.step;
}

VolumeLook volume_look(const PlacedLayer& placed, const VolumeField& field, int rank) {
  const Layer& layer = placed.layer;
  const bool derived = layer.opacities.empty() && layer.regions.empty();
  const Grid* const grid = std::get_if<Grid>(&field.space);
  VolumeStyle style{.range = field.range,
                    .step = grid ? step_of(layer, *grid) : layer.step.value_or(0),
                    .shade = layer.shade.value_or(derived),
                    .peaks = layer.mode == VolumeMode::maximum};
  TransferFunction& transfer = style.transfer;
  if (derived && !layer.shade) style.unlit_opacity = densest_veil * layer.opacity;
  if (derived && grid) {
    derive_look(layer, field, *grid, style);
  } else if (derived) {
    derive_flow_look(layer, field, std::get<CellSpace>(field.space), style);
  } else {
    const ColorScale whole{field.range.low, field.range.high, false, stops_for(field.range)};
    transfer.colors = color_scale(layer.color, field.range, whole, field.title);
    transfer.opacities = curve_of(layer.opacities);
    transfer.unit_distance = mean_spacing(field);
  }
  if (const auto solid = solid_color(layer.color, placed.data.fields(), rank))
    transfer.colors.stops = {{0, *solid}};
  transfer.unit_distance = layer.unit_distance.value_or(transfer.unit_distance);
  Layer chosen = volume_choices(placed, style);
  for (Curve::Point& point : transfer.opacities.points) point.y *= layer.opacity;
  for (const TransferRegion& region : layer.regions)
    transfer.regions.push_back(
        {region.value, region.gradient, to_vec(region.color), region.opacity * layer.opacity});
  transfer.gradient_factors = curve_of(layer.gradient_opacities);
  if (style.peaks && transfer.uses_gradient())
    fail("a maximum-intensity volume has no gradients, so it takes no regions or gradient opacity");
  return {style, legend_of(field, style), std::move(chosen)};
}

}  // namespace weft
