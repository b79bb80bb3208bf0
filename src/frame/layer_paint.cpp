#include "frame/layer_paint.h"

#include "frame/cell_layers.h"
#include "frame/coloring.h"
#include "frame/field_lookup.h"
#include "frame/layer_geometry.h"
#include "frame/ray_fields.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

bool is_picture(const FieldInfo& field) {
  return field.type == ValueType::uint8 && field.association == Association::point &&
         (field.components == 3 || field.components == 4);
}

bool asks_for_scale(const Coloring& coloring) {
  return !coloring.colormap.empty() || !coloring.stops.empty() || coloring.range || coloring.log ||
         coloring.component;
}

/// A mesh's first measured quantity. Whole numbers on a mesh are mostly labels.
std::optional<std::size_t> telling_field(const MeshData& mesh) {
  for (std::size_t i = 0; i < mesh.fields().size(); ++i) {
    const ValueRange range = mesh.range(i, magnitude);
    if (!whole_numbers(mesh.fields()[i]) && mesh.fields()[i].components == 1 &&
        range.low < range.high)
      return i;
  }
  return std::nullopt;
}

/// The field that colours a layer with no solid colour, if any does.
std::optional<FieldChoice> coloring_field(const PlacedLayer& placed) {
  const Layer& layer = placed.layer;
  const Coloring& coloring = layer.color;
  const Dataset& data = placed.data;
  if (layer.type == LayerType::rays) return ray_fields(placed).shown();
  std::optional<std::size_t> field;
  if (layer.type == LayerType::isosurface) {
    const FieldChoice shown = shown_field(placed);
    if (coloring.field.empty() && layer.values.size() <= 1 && !asks_for_scale(coloring))
      return std::nullopt;
    if (coloring.field.empty() || find_field(data.fields(), coloring.field) == shown.field)
      return shown;
  }
  if (is_flow(layer.type) && coloring.field.empty()) return shown_field(placed);
  if (coloring.field.empty() &&
      (layer.type == LayerType::threshold || layer.type == LayerType::glyphs))
    field = shown_field(placed).field;
  else if (!coloring.field.empty() || (data.grid && !data.fields().empty()))
    field = require_field(data.fields(), coloring.field, data.path());
  else if (data.cells)
    field = telling_cell_field(placed);
  else if (data.mesh && (asks_for_scale(coloring) || !data.mesh->facts().has_own_colors))
    field = telling_field(*data.mesh);
  if (!field && asks_for_scale(coloring)) field = require_field(data.fields(), "", data.path());
  if (!field) return std::nullopt;
  const FieldInfo& info = data.fields()[*field];
  const bool averaged = data.grid && info.association == Association::cell &&
                        layer.interpolate == true && !shows_vectors(layer);
  return FieldChoice{*field, require_component(info, coloring.component, data.path()), averaged};
}

}  // namespace

bool picks_field_by_values(const PlacedLayer& placed) {
  const Coloring& coloring = placed.layer.color;
  return placed.data.cells && !shows_field(placed.layer) && !coloring.solid && !coloring.by_rank &&
         coloring.field.empty() && placed.layer.type != LayerType::rays;
}

LayerPaint paint_of(const PlacedLayer& placed, int rank) {
  const Dataset& data = placed.data;
  LayerPaint paint{solid_color(placed.layer.color, data.fields(), rank)};
  if (paint.solid) return paint;
  paint.field = coloring_field(placed);
  if (data.grid)
    paint.own_colors =
        paint.field && !paint.field->as_point_scalars && !shows_vectors(placed.layer) &&
        is_picture(data.fields()[paint.field->field]) && !asks_for_scale(placed.layer.color);
  else if (data.mesh && placed.layer.type == LayerType::surface)
    paint.own_colors = !paint.field && data.mesh->facts().has_own_colors;
  return paint;
}

std::vector<FieldChoice> fields_needed(const PlacedLayer& placed) {
  std::vector<FieldChoice> fields;
  if (shows_field(placed.layer)) fields.push_back(shown_field(placed));
  if (placed.layer.type == LayerType::volume || picks_field_by_values(placed)) return fields;
  const std::optional<FieldChoice> coloring = paint_of(placed, 0).field;
  if (coloring && (fields.empty() || *coloring != fields[0])) fields.push_back(*coloring);
  return fields;
}

}  // namespace weft
