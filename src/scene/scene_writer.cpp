#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "scene/scene_json.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
void put(Json& object, const char* key, const T& value, const T& usual = {}) {
  if (value != usual) object[key] = value;
}

template <class T>
void put(Json& object, const char* key, const std::optional<T>& value) {
  if (value) object[key] = *value;
}

template <class Enum>
void put_name(Json& object, const char* key, Enum value, std::span<const std::string_view> names) {
  if (value != Enum{}) object[key] = names[static_cast<int>(value)];
}

Json json_of(const DataSpec& data) {
  Json object{{"path", data.path}};
  put(object, "dimensions", data.dimensions);
  put(object, "type", data.type);
  if (data.big_endian) object["endian"] = "big";
  put(object, "offset", data.offset);
  put(object, "spacing", data.spacing);
  put(object, "origin", data.origin);
  return object.size() == 1 ? Json(data.path) : object;
}

Json json_of(const Camera& camera) {
  const Camera usual;
  Json object;
  put(object, "position", camera.position);
  put(object, "from", camera.from);
  put(object, "look_at", camera.look_at);
  put(object, "up", camera.up);
  put(object, "fov", camera.fov, usual.fov);
  put(object, "orthographic", camera.orthographic);
  put(object, "height", camera.height);
  put(object, "zoom", camera.zoom, usual.zoom);
  put(object, "azimuth", camera.azimuth);
  return object;
}

void put_coloring(Json& object, const Coloring& color) {
  put(object, "color", color.solid);
  put(object, "color", color.field);
  if (color.field == "rank" || color.field.starts_with('#'))
    object["color"] = {{"field", color.field}};
  if (color.by_rank) object["color"] = "rank";
  put(object, "component", color.component);
  put(object, "colormap", color.colormap);
  for (const auto& [value, rgb] : color.stops)
    object["colormap"].push_back({value, rgb[0], rgb[1], rgb[2]});
  put(object, "range", color.range);
  put(object, "log", color.log);
}

void put_volume_keys(Json& object, const Layer& layer) {
  put_name(object, "mode", layer.mode, volume_mode_names);
  for (const OpacityStop& stop : layer.opacities)
    object["opacity"].push_back({stop.value, stop.opacity});
  for (const OpacityStop& stop : layer.gradient_opacities)
    object["gradient_opacity"].push_back({stop.value, stop.opacity});
  for (const TransferRegion& region : layer.regions)
    object["regions"].push_back({{"value", region.value},
                                 {"gradient", region.gradient},
                                 {"color", region.color},
                                 {"opacity", region.opacity}});
  put(object, "unit_distance", layer.unit_distance);
  put(object, "step", layer.step);
  put_name(object, "show", layer.show, ray_quantity_names);
  put(object, "fog", layer.fog, 0.0);
}

Json json_of(const Seeds& seeds) {
  using Shape = Seeds::Shape;
  if (seeds.shape == Shape::points) return seeds.points;
  Json object{{"shape", seed_shape_names[static_cast<int>(seeds.shape)]}};
  if (seeds.shape == Shape::line) object.update({{"from", seeds.from}, {"to", seeds.to}});
  if (seeds.shape == Shape::plane)
    object.update({{"center", seeds.center}, {"u", seeds.u}, {"v", seeds.v}});
  if (seeds.shape == Shape::sphere)
    object.update({{"center", seeds.center}, {"radius", seeds.radius}});
  if (seeds.shape == Shape::patch) object["patches"] = seeds.patches;
  put(object, "count", seeds.count);
  return object;
}

void put_flow_keys(Json& object, const Layer& layer) {
  if (layer.seeds != Seeds()) object["seeds"] = json_of(layer.seeds);
  put(object, "duration", layer.duration);
  if (layer.direction) object["direction"] = direction_names[static_cast<int>(*layer.direction)];
  put(object, "radius", layer.radius);
  put(object, "tubes", layer.tubes);
  for (const Seeds& emitter : layer.emitters) object["emitters"].push_back(json_of(emitter));
  put(object, "lifetime", layer.lifetime, Layer().lifetime);
  put(object, "pool", layer.pool);
  put(object, "advecting_ranks", layer.advecting_ranks);
  put_name(object, "field_placement", layer.field_placement, field_placement_names);
  put(object, "steps", layer.steps);
  put(object, "steps_ahead", layer.steps_ahead);
}

Json json_of(const Layer& layer) {
  const Layer usual;
  Json object{{"type", layer_type_names[static_cast<int>(layer.type)]}};
  if (layer.data) object["data"] = json_of(*layer.data);
  put(object, "visible", layer.visible, usual.visible);
  if (layer.transform != usual.transform) {
    for (const double* row = layer.transform.begin(); row != layer.transform.end(); row += 4)
      object["transform"].push_back({row[0], row[1], row[2], row[3]});
    object["transform"].push_back({0, 0, 0, 1});
  }
  put(object, "field", layer.field);
  put(object, "patches", layer.patches);
  put(object, "zones", layer.zones);
  put(object, "origin", layer.origin);
  if (layer.on_plane || layer.normal != usual.normal) object["normal"] = layer.normal;
  put(object, "values", layer.values);
  if (layer.between != usual.between)
    for (const double end : layer.between)
      object["between"].push_back(std::isfinite(end) ? Json(end) : Json());
  put(object, "invert", layer.invert);
  put(object, "count", layer.count, usual.count);
  put(object, "scale", layer.scale, usual.scale);
  put_coloring(object, layer.color);
  put(object, "interpolate", layer.interpolate);
  const bool has_curve = layer.type == LayerType::volume || !layer.opacities.empty();
  put(object, has_curve ? "opacity_scale" : "opacity", layer.opacity, usual.opacity);
  put(object, "shade", layer.shade);
  put_name(object, "representation", layer.representation, representation_names);
  put(object, "edges", layer.edges);
  put(object, "edge_color", layer.edge_color, usual.edge_color);
  put(object, "line_width", layer.line_width, usual.line_width);
  put(object, "point_size", layer.point_size, usual.point_size);
  put_volume_keys(object, layer);
  put_flow_keys(object, layer);
  return object;
}

Json json_of(const Scene& scene) {
  const Scene usual;
  Json object{{"version", scene_version}};
  if (!scene.data.path.empty()) object["data"] = json_of(scene.data);
  if (scene.time.kind == TimeChoice::Kind::value)
    object["time"] = scene.time.value;
  else
    put_name(object, "time", scene.time.kind, time_names);
  put(object, "size", scene.size, usual.size);
  put(object, "samples", scene.samples);
  put(object, "background", scene.background, usual.background);
  put(object, "transparent", scene.transparent);
  put(object, "annotations", scene.annotations, usual.annotations);
  if (scene.camera != usual.camera) object["camera"] = json_of(scene.camera);
  if (scene.layers) {
    object["layers"] = Json::array();
    for (const Layer& layer : *scene.layers) object["layers"].push_back(json_of(layer));
  }
  return object;
}

std::string plain_text(const Json& value) {
  // As people write them: 2, not 2.0.
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  try {
    return value.dump();
  } catch (const Json::type_error&) {
    fail("{} is not UTF-8, which a scene file must be",
         value.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
}

/// Laid out for editing: the library would give each number of a triple a line of its own.
std::string text_of(const Json& value, const std::string& indent) {
  if (!value.is_structured()) return plain_text(value);
  const bool one_line = value.is_array() && (value.empty() || !value.front().is_structured());
  const std::string inner = indent + "  ";
  std::string text = value.is_array() ? "[" : "{";
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) text += one_line ? ", " : ",";
    if (!one_line) text.append("\n").append(inner);
    if (value.is_object()) text += fmt::format("\"{}\": ", item.key());
    text += text_of(*item, inner);
  }
  if (!one_line) text.append("\n").append(indent);
  return text + (value.is_array() ? "]" : "}");
}

}  // namespace

Json as_json(const Camera& camera) { return json_of(camera); }
Json as_json(const DataSpec& data) { return json_of(data); }
Json as_json(const Layer& layer) { return json_of(layer); }
Json as_json(const Scene& scene) { return json_of(scene); }

std::string scene_to_json(const Scene& scene) {
  validate(scene);
  return text_of(json_of(scene), "") + "\n";
}

Scene patched(const Scene& scene, std::string_view patch) {
  std::ignore = JsonNode::parse(patch);  // for its errors and its limits
  nlohmann::ordered_json json = as_json(scene);
  json.merge_patch(nlohmann::ordered_json::parse(patch, nullptr, true, true));
  return scene_from_json(json.dump());
}

}  // namespace weft
