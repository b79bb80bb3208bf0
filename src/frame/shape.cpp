#include "frame/shape.h"

#include "frame/cell_geometry.h"
#include "frame/flow_lines.h"
#include "frame/gpu_fitting.h"
#include "frame/layer_geometry.h"
#include "frame/particle_source.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

/// Turns the colour channels that a grid's surface carries into its own colours.
void adopt_colors(Mesh& mesh) {
  Field channels = std::move(mesh.fields.back());
  mesh.fields.pop_back();
  channels.values.move_to(Device::scalar);
  mesh.vertex_colors = Buffer<Rgba8>(channels.elements());
  with_type(channels.info.type, [&](auto stored) {
    const auto* value = channels.as<decltype(stored)>();
    const auto byte = [](double channel) {
      return static_cast<std::uint8_t>(std::lround(channel));
    };
    for (Rgba8& color : mesh.vertex_colors.span()) {
      color = {byte(value[0]), byte(value[1]), byte(value[2]), 255};
      value += channels.info.components;
    }
  });
}

std::vector<FieldChoice> carried_for(const LayerPaint& paint) {
  return paint.field ? std::vector{*paint.field} : std::vector<FieldChoice>();
}

Mesh extracted(const Session& session, PlacedLayer& placed, const LayerPaint& paint,
               LoadedFields& loaded) {
  if (placed.layer.type == LayerType::particles) return {};
  const std::vector<FieldChoice> carried = carried_for(paint);
  if (is_flow_lines(placed.layer.type))
    return flow_lines(session, placed, carried, LineForm::drawn);
  if (placed.data.cells) return cell_geometry(session, placed, carried, Purpose::drawing);
  if (placed.data.mesh) return mesh_lines(session, placed);
  Mesh mesh = grid_geometry(session, placed, carried, loaded);
  if (paint.own_colors) adopt_colors(mesh);
  return mesh;
}

}  // namespace

NamedChoice name_of(const Dataset& data, const FieldChoice& choice) {
  const FieldInfo& info = data.fields()[choice.field];
  return {info.name, info.association, choice.as_point_scalars ? choice.component : magnitude,
          choice.as_point_scalars};
}

bool Shape::takes(const Dataset& data, const LayerPaint& paint) const {
  return data.mesh || !paint.field ||
         (carried == name_of(data, *paint.field) && own_colors == paint.own_colors);
}

Shape shape_of(const Session& session, PlacedLayer placed, const LayerPaint& paint,
               LoadedFields& loaded) {
  Layer& layer = placed.layer;
  const Dataset& data = placed.data;
  if (data.mesh && layer.type == LayerType::surface) return {data.mesh->on(session.device), layer};

  // Values that are held are read once, for the defaults and the geometry both.
  if (data.grid)
    for (const FieldChoice& choice : fields_needed(placed))
      loaded.push_back(data.grid->load(choice, data.grid->brick()));
  if (layer.type == LayerType::isosurface) layer.values = isovalues(session, placed);
  Mesh mesh = extracted(session, placed, paint, loaded);
  move_where_it_fits(session.device, mesh);
  Shape shape{std::make_shared<Mesh>(std::move(mesh))};
  if (layer.type == LayerType::particles)
    shape.particles = particle_source(session, placed, carried_for(paint));
  shape.chosen = layer;
  if (paint.field) shape.carried = name_of(data, *paint.field);
  shape.own_colors = paint.own_colors;
  if (is_flow(layer.type) && paint.field)
    shape.telling_length = telling_speed(session, placed, paint.field->field);
  return shape;
}

}  // namespace weft
