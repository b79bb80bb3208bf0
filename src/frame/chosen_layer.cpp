#include "frame/chosen_layer.h"

#include <algorithm>

#include "frame/coloring.h"
#include "frame/layer_geometry.h"
#include "frame/layer_look.h"
#include "frame/layer_paint.h"

namespace weft {
namespace {

Rgb rgb_of(const Vec3& color) {
  Rgb rgb = to_array(color);
  for (double& channel : rgb) channel = std::clamp(channel, 0.0, 1.0);
  return rgb;
}

/// Rounding must not make the values descend.
template <class Stop>
void append(std::vector<Stop>& stops, Stop stop) {
  if (!stops.empty()) stop.value = std::max(stop.value, stops.back().value);
  stops.push_back(stop);
}

}  // namespace

Layer first_choices(const PlacedLayer& placed, const Layer& geometry) {
  Layer chosen = with_look(geometry, placed.layer);
  const std::vector<FieldInfo>& fields = placed.data.fields();
  if (shows_field(chosen)) chosen.field = fields[shown_field(placed).field].name;
  const bool has_plane =
      chosen.type == LayerType::slice || chosen.type == LayerType::clip || chosen.on_plane;
  if (has_plane) chosen.origin = to_array(origin_of(placed));

  Coloring& color = chosen.color;
  if (color.by_rank || picks_field_by_values(placed)) return chosen;
  if (const auto solid = solid_color(color, fields, 0)) {
    color.solid = to_array(*solid);
    color.field.clear();
  } else if (chosen.type == LayerType::volume) {
    color.field = chosen.field;
  } else if (const auto field = paint_of(placed, 0).field) {
    color.field = fields[field->field].name;
  }
  return chosen;
}

void choose_scale(const ColorScale& scale, const ValueRange& values, Coloring& coloring) {
  coloring.colormap.clear();
  coloring.stops = {{scale.low, rgb_of(scale.color_at(0))}};
  for (const auto& [position, color] : scale.stops)
    if (position > 0 && position < 1)
      append(coloring.stops, {scale.value_at(position), rgb_of(color)});
  append(coloring.stops, {scale.high, rgb_of(scale.color_at(1))});
  if (values.low < values.high) coloring.range = {scale.low, scale.high};
}

Layer volume_choices(const PlacedLayer& placed, const VolumeStyle& style) {
  Layer chosen = first_choices(placed, placed.layer);
  const TransferFunction& transfer = style.transfer;
  if (!chosen.color.field.empty()) choose_scale(transfer.colors, style.range, chosen.color);
  chosen.opacities.clear();
  for (const auto& [value, opacity] : transfer.opacities.points)
    append(chosen.opacities, {value, opacity});
  chosen.shade = style.shade;
  chosen.unit_distance = transfer.unit_distance;
  if (style.step > 0) chosen.step = style.step;
  return chosen;
}

}  // namespace weft
