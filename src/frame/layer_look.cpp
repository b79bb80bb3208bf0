#include "frame/layer_look.h"

#include "weft/scene_keys.h"

namespace weft {

void copy_surface_look(const Layer& from, Layer& to) {
  to.representation = from.representation;
  to.edges = from.edges;
  to.edge_color = from.edge_color;
  to.line_width = from.line_width;
  to.point_size = from.point_size;
}

void copy_volume_look(const Layer& from, Layer& to) {
  to.mode = from.mode;
  to.opacities = from.opacities;
  to.gradient_opacities = from.gradient_opacities;
  to.regions = from.regions;
  to.unit_distance = from.unit_distance;
  if (!is_flow(to.type)) to.step = from.step;
}

Layer with_look(Layer layer, const Layer& look) {
  layer.data = look.data;
  layer.visible = look.visible;
  layer.transform = look.transform;
  layer.color = look.color;
  layer.shade = look.shade;
  layer.opacity = look.opacity;
  layer.steps = look.steps;
  copy_surface_look(look, layer);
  copy_volume_look(look, layer);
  return layer;
}

}  // namespace weft
