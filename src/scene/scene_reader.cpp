// Checks the form of a scene file. What the values may be is left to validate().

#include <algorithm>
#include <numbers>

#include "core/error.h"
#include "core/geometry.h"
#include "scene/json_file.h"
#include "scene/json_node.h"
#include "scene/scene_json.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

Triple read_triple(const JsonNode& node) { return node.numbers<3>("[x, y, z]"); }
Range read_range(const JsonNode& node) { return node.numbers<2>("[low, high]"); }

Rgb read_rgb(const JsonNode& node) {
  constexpr std::string_view shape = "a colour: [r, g, b], \"#rrggbb\" or a name such as \"white\"";
  if (!node.is_text()) return node.numbers<3>(shape);
  const std::optional<Rgb> color = named_color(node.text());
  if (!color) node.fail_expected(shape);
  return *color;
}

template <class Read>
auto read_list(const JsonNode& node, Read read) {
  std::vector<decltype(read(node))> values;
  for (const JsonNode& item : node.items()) values.push_back(read(item));
  return values;
}

template <class Read>
auto read_one_or_list(const JsonNode& node, Read read) {
  return node.is_list() ? read_list(node, read) : std::vector{read(node)};
}

std::vector<std::string> read_names(const JsonNode& node) {
  return read_one_or_list(node, [](const JsonNode& item) { return item.text(); });
}

/// JSON has no infinity, so an open end is null.
Range read_open_range(const JsonNode& node) {
  Range range = all_values;
  const auto ends = node.items(2, "[low, high], with null for an open end");
  for (int end = 0; end < 2; ++end)
    if (!ends[end].is_null()) range[end] = ends[end].number();
  return range;
}

template <class Read>
auto read_stops(const JsonNode& node, Read read) {
  auto stops = read_list(node, read);
  if (stops.empty()) node.fail("needs at least one stop");
  return stops;
}

DataSpec read_data(const JsonNode& node) {
  DataSpec data;
  if (!node.is_text() && !node.is_object()) node.fail_expected("a path, or an object with one");
  data.path = (node.is_text() ? node : node.at("path")).text();
  if (data.path.empty()) node.fail("the path is empty");
  if (node.is_text()) return data;

  node.expect_keys({"path", "dimensions", "type", "endian", "offset", "spacing", "origin"});
  if (const auto key = node.find("dimensions")) {
    const auto counts = key->items(3, "[nx, ny, nz]");
    data.dimensions = {counts[0].integer(), counts[1].integer(), counts[2].integer()};
  }
  constexpr std::array<std::string_view, 2> byte_orders{"little", "big"};
  if (const auto key = node.find("type")) data.type = key->text();
  if (const auto key = node.find("endian")) data.big_endian = key->choice(byte_orders) == 1;
  if (const auto key = node.find("offset")) data.offset = key->integer();
  if (const auto key = node.find("spacing")) data.spacing = read_triple(*key);
  if (const auto key = node.find("origin")) data.origin = read_triple(*key);
  return data;
}

void read_view(const JsonNode& node, Camera& camera) {
  const std::string name = node.text();
  try {
    set_standard_view(camera, name);
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

Camera read_camera(const JsonNode& node) {
  Camera camera;
  if (node.is_text()) {
    read_view(node, camera);
    return camera;
  }
  node.expect_keys({"view", "position", "look_at", "up", "from", "fov", "orthographic", "height",
                    "zoom", "azimuth"});
  if (const auto key = node.find("view")) {
    if (node.find("from") || node.find("position"))
      node.fail("give only one of 'view', 'from' and 'position'");
    read_view(*key, camera);
  }
  if (const auto key = node.find("position")) camera.position = read_triple(*key);
  if (const auto key = node.find("look_at")) camera.look_at = read_triple(*key);
  if (const auto key = node.find("up")) camera.up = read_triple(*key);
  if (const auto key = node.find("from")) camera.from = read_triple(*key);
  if (const auto key = node.find("fov")) camera.fov = key->number();
  if (const auto key = node.find("orthographic")) camera.orthographic = key->boolean();
  if (const auto key = node.find("height")) camera.height = key->number();
  if (const auto key = node.find("zoom")) camera.zoom = key->number();
  if (const auto key = node.find("azimuth")) camera.azimuth = key->number();
  return camera;
}

Affine rotation_about(int axis, double degrees) {
  const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
  // Quarter turns are exact, so that a turned grid stays aligned with the axes.
  const auto exact = [&](double x) { return std::fmod(degrees, 90) == 0 ? std::round(x) : x; };
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  Affine turn;
  turn.axes[u][u] = turn.axes[v][v] = exact(std::cos(radians));
  turn.axes[u][v] = exact(std::sin(radians));
  turn.axes[v][u] = -turn.axes[u][v];
  return turn;
}

Transform read_transform_steps(const JsonNode& node) {
  node.expect_keys({"scale", "rotate", "translate"});
  Affine map;
  if (const auto key = node.find("scale"))
    map = Affine::scaling(key->is_number() ? Vec3{1, 1, 1} * key->number()
                                           : to_vec(read_triple(*key)));
  if (const auto key = node.find("rotate")) {
    const auto degrees = key->numbers<3>("degrees about [x, y, z]");
    for (int axis = 0; axis < 3; ++axis) map = rotation_about(axis, degrees[axis]) * map;
  }
  if (const auto key = node.find("translate")) map.origin = to_vec(read_triple(*key));
  Transform rows{};
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 4; ++column)
      rows[row * 4 + column] = column < 3 ? map.axes[column][row] : map.origin[row];
  return rows;
}

Transform read_transform(const JsonNode& node) {
  if (node.is_object()) return read_transform_steps(node);
  std::vector<double> matrix;
  if (node.is_list())
    for (const JsonNode& item : node.items()) {
      if (item.is_list())
        std::ranges::copy(item.numbers<4>("a row of 4 numbers"), std::back_inserter(matrix));
      else
        matrix.push_back(item.number());
    }
  if (matrix.size() != 12 && matrix.size() != 16)
    node.fail_expected("a 4x4 matrix, or an object with 'scale', 'rotate' or 'translate'");
  if (matrix.size() == 16 && !std::ranges::equal(std::span(matrix).last(4), std::array{0, 0, 0, 1}))
    node.fail("the last row must be 0, 0, 0, 1\n  Write the matrix row by row.");
  Transform rows{};
  std::copy_n(matrix.begin(), rows.size(), rows.begin());
  return rows;
}

void read_color(const JsonNode& node, Coloring& color) {
  if (node.is_object()) {
    node.expect_keys({"field"});
    color.field = node.at("field").text();
  } else if (!node.is_text() || node.text().starts_with('#')) {
    color.solid = read_rgb(node);
  } else if (node.text() == "rank") {
    color.by_rank = true;
  } else {
    color.field = node.text();
  }
}

std::optional<int> read_component(const JsonNode& node) {
  if (!node.is_text()) return node.small_integer();
  constexpr std::array<std::string_view, 4> names{"x", "y", "z", "magnitude"};
  const int index = static_cast<int>(node.choice(names));
  return index < 3 ? std::optional(index) : std::nullopt;
}

ColorStop read_color_stop(const JsonNode& node) {
  constexpr std::string_view shape = "[value, r, g, b] or [value, colour]";
  if (node.is_list() && node.items().size() == 2 && !node.items()[1].is_number())
    return {node.items()[0].number(), read_rgb(node.items()[1])};
  const auto [value, r, g, b] = node.numbers<4>(shape);
  return {value, {r, g, b}};
}

Coloring read_coloring(const JsonNode& layer) {
  Coloring color;
  if (const auto key = layer.find("color")) read_color(*key, color);
  if (const auto key = layer.find("component")) color.component = read_component(*key);
  if (const auto key = layer.find("colormap")) {
    if (key->is_text())
      color.colormap = key->text();
    else
      color.stops = read_stops(*key, read_color_stop);
  }
  if (const auto key = layer.find("range")) color.range = read_range(*key);
  if (const auto key = layer.find("log")) color.log = key->boolean();
  return color;
}

OpacityStop read_opacity_stop(const JsonNode& node) {
  const auto [value, opacity] = node.numbers<2>("[value, opacity]");
  return {value, opacity};
}

void read_opacity(const JsonNode& node, Layer& layer) {
  const auto opacity = node.find("opacity");
  const bool is_curve = opacity && (opacity->is_list() || layer.type == LayerType::volume);
  if (is_curve)
    layer.opacities = opacity->is_list() ? read_stops(*opacity, read_opacity_stop)
                                         : std::vector{OpacityStop{0, opacity->number()}};
  else if (opacity)
    layer.opacity = opacity->number();
  if (const auto scale = node.find("opacity_scale")) layer.opacity *= scale->number();
}

TransferRegion read_region(const JsonNode& node) {
  node.expect_keys({"value", "gradient", "color", "opacity"});
  return {read_range(node.at("value")), read_range(node.at("gradient")), read_rgb(node.at("color")),
          node.at("opacity").number()};
}

LayerType read_layer_type(const JsonNode& layer) {
  const auto type = layer.find("type");
  if (!type) return LayerType::automatic;
  return static_cast<LayerType>(type->choice(layer_type_names));
}

void check_layer_keys(const JsonNode& node, LayerType type) {
  std::vector<std::string> known{"type",      "data",     "visible",    "transform", "color",
                                 "component", "colormap", "range",      "log",       "opacity",
                                 "shade",     "zones",    "interpolate"};
  for (const TypedKey& key : typed_keys()) {
    if (key.applies_to(type))
      known.emplace_back(key.name);
    else if (const auto stray = node.find(key.name))
      stray->fail(key.why_not(type));
  }
  node.expect_keys(known);
}

void read_geometry_keys(const JsonNode& node, Layer& layer) {
  if (const auto key = node.find("representation"))
    layer.representation = static_cast<Representation>(key->choice(representation_names));
  if (const auto key = node.find("edges")) layer.edges = key->boolean();
  if (const auto key = node.find("edge_color")) layer.edge_color = read_rgb(*key);
  if (const auto key = node.find("line_width")) layer.line_width = key->number();
  if (const auto key = node.find("point_size")) layer.point_size = key->number();
  if (const auto key = node.find("patches")) layer.patches = read_names(*key);
  if (const auto key = node.find("origin")) layer.origin = read_triple(*key);
  if (const auto key = node.find("normal")) layer.normal = read_triple(*key);
  if (const auto key = node.find("values"))
    layer.values = read_one_or_list(*key, [](const JsonNode& item) { return item.number(); });
  if (const auto key = node.find("between")) layer.between = read_open_range(*key);
  if (const auto key = node.find("invert")) layer.invert = key->boolean();
  if (const auto key = node.find("count")) layer.count = key->small_integer();
  if (const auto key = node.find("scale")) layer.scale = key->number();
  layer.on_plane = layer.type == LayerType::glyphs && (node.find("origin") || node.find("normal"));
}

void read_volume_keys(const JsonNode& node, Layer& layer) {
  if (const auto key = node.find("mode"))
    layer.mode = static_cast<VolumeMode>(key->choice(volume_mode_names));
  if (const auto key = node.find("gradient_opacity"))
    layer.gradient_opacities = read_stops(*key, read_opacity_stop);
  if (const auto key = node.find("regions")) layer.regions = read_list(*key, read_region);
  if (const auto key = node.find("unit_distance")) layer.unit_distance = key->number();
  if (const auto key = node.find("step")) layer.step = key->number();
  if (const auto key = node.find("show"))
    layer.show = static_cast<RayQuantity>(key->choice(ray_quantity_names));
  if (const auto key = node.find("fog")) layer.fog = key->number();
}

Seeds read_seeds(const JsonNode& node) {
  using Shape = Seeds::Shape;
  if (node.is_list()) return {.shape = Shape::points, .points = read_list(node, read_triple)};
  if (!node.is_object()) node.fail_expected("a list of points, or an object with a 'shape'");
  Seeds seeds;
  if (const auto key = node.find("shape"))
    seeds.shape = static_cast<Shape>(key->choice(seed_shape_names));
  switch (seeds.shape) {
    case Shape::automatic: node.expect_keys({"shape", "count"}); break;
    case Shape::points:
      node.expect_keys({"shape", "points"});
      seeds.points = read_list(node.at("points"), read_triple);
      break;
    case Shape::line:
      node.expect_keys({"shape", "count", "from", "to"});
      seeds.from = read_triple(node.at("from"));
      seeds.to = read_triple(node.at("to"));
      break;
    case Shape::plane:
      node.expect_keys({"shape", "count", "center", "u", "v"});
      seeds.center = read_triple(node.at("center"));
      seeds.u = read_triple(node.at("u"));
      seeds.v = read_triple(node.at("v"));
      break;
    case Shape::sphere:
      node.expect_keys({"shape", "count", "center", "radius"});
      seeds.center = read_triple(node.at("center"));
      seeds.radius = node.at("radius").number();
      break;
    case Shape::patch:
      node.expect_keys({"shape", "count", "patches"});
      seeds.patches = read_names(node.at("patches"));
      break;
  }
  if (const auto key = node.find("count")) seeds.count = key->small_integer();
  return seeds;
}

void read_flow_keys(const JsonNode& node, Layer& layer) {
  if (const auto key = node.find("seeds")) layer.seeds = read_seeds(*key);
  if (const auto key = node.find("duration")) layer.duration = key->number();
  if (const auto key = node.find("direction"))
    layer.direction = static_cast<FlowDirection>(key->choice(direction_names));
  if (const auto key = node.find("radius")) layer.radius = key->number();
  if (const auto key = node.find("tubes")) layer.tubes = key->boolean();
  if (const auto key = node.find("emitters")) layer.emitters = read_one_or_list(*key, read_seeds);
  if (const auto key = node.find("lifetime")) layer.lifetime = key->small_integer();
  if (const auto key = node.find("pool")) layer.pool = key->small_integer();
  if (const auto key = node.find("advecting_ranks")) layer.advecting_ranks = key->small_integer();
  if (const auto key = node.find("field_placement"))
    layer.field_placement = static_cast<FieldPlacement>(key->choice(field_placement_names));
  if (const auto key = node.find("steps")) layer.steps = key->small_integer();
  if (const auto key = node.find("steps_ahead")) layer.steps_ahead = key->small_integer();
}

Layer read_layer(const JsonNode& node) {
  Layer layer;
  layer.type = read_layer_type(node);
  check_layer_keys(node, layer.type);
  if (const auto key = node.find("data")) layer.data = read_data(*key);
  if (const auto key = node.find("visible")) layer.visible = key->boolean();
  if (const auto key = node.find("transform")) layer.transform = read_transform(*key);
  if (const auto key = node.find("shade")) layer.shade = key->boolean();
  if (const auto key = node.find("field")) layer.field = key->text();
  if (const auto key = node.find("zones")) layer.zones = read_names(*key);
  if (const auto key = node.find("interpolate")) layer.interpolate = key->boolean();
  layer.color = read_coloring(node);
  read_opacity(node, layer);
  read_geometry_keys(node, layer);
  read_volume_keys(node, layer);
  read_flow_keys(node, layer);
  return layer;
}

TimeChoice read_time(const JsonNode& node) {
  if (node.is_text()) return {static_cast<TimeChoice::Kind>(node.choice(time_names))};
  return {TimeChoice::Kind::value, node.number()};
}

void read_background(const JsonNode& node, Scene& scene) {
  if (node.is_text() && node.text() == "transparent") {
    scene.transparent = true;
  } else if (node.is_list() && node.items().size() == 4) {
    const auto [r, g, b, alpha] = node.numbers<4>("[r, g, b, alpha]");
    if (alpha != 0 && alpha != 1) node.fail("alpha must be 0 or 1");
    scene.background = {r, g, b};
    scene.transparent = alpha == 0;
  } else {
    scene.background = read_rgb(node);
  }
}

}  // namespace

Camera camera_from_json(const JsonNode& node) { return read_camera(node); }

Scene scene_from_json(std::string_view text) {
  const JsonNode root = JsonNode::parse(text);
  check_version(root, scene_version);
  root.expect_keys({"version", "data", "time", "size", "samples", "background", "transparent",
                    "annotations", "camera", "layers"});
  Scene scene;
  if (const auto key = root.find("data")) scene.data = read_data(*key);
  if (const auto key = root.find("time")) scene.time = read_time(*key);
  if (const auto key = root.find("size")) {
    const auto sides = key->items(2, "[width, height]");
    scene.size = {sides[0].small_integer(), sides[1].small_integer()};
  }
  if (const auto key = root.find("samples")) scene.samples = key->small_integer();
  if (const auto key = root.find("background")) read_background(*key, scene);
  if (const auto key = root.find("transparent")) {
    if (scene.transparent && !key->boolean()) key->fail("contradicts 'background'");
    scene.transparent = key->boolean();
  }
  if (const auto key = root.find("annotations")) scene.annotations = key->boolean();
  if (const auto key = root.find("camera")) scene.camera = read_camera(*key);
  if (const auto key = root.find("layers")) scene.layers = read_list(*key, read_layer);
  validate(scene);
  return scene;
}

}  // namespace weft
