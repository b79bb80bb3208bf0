#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/error.h"
#include "core/geometry.h"
#include "scene/colormaps.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

constexpr int most_pixels_a_side = 32768;
constexpr int most_samples = 64;
constexpr std::size_t most_layers = 64;
constexpr std::size_t most_isovalues = 256;
constexpr std::size_t most_regions = 256;
constexpr int most_glyphs = 1'000'000;
constexpr double most_pixels_a_mark = 64;
constexpr int most_seeds = 1'000'000;
constexpr std::size_t most_emitters = 64;
constexpr int longest_lifetime = 100'000;
constexpr int most_particles = 1'000'000'000;
constexpr int most_advecting_ranks = 65'536;
constexpr int most_particle_steps = 1'000'000'000;
constexpr int most_steps_ahead = 64;

/// Checks of the value at one place, which errors name as a scene file would.
class Place {
 public:
  explicit Place(std::string name) : name_(std::move(name)) {}
  Place operator/(std::string_view key) const { return Place(fmt::format("{}.{}", name_, key)); }
  Place operator[](std::size_t index) const { return Place(fmt::format("{}[{}]", name_, index)); }

  [[noreturn]] void refuse(std::string_view cause) const { fail("{}: {}", name_, cause); }

  void finite(std::span<const double> values) const {
    for (const double value : values)
      if (!std::isfinite(value)) refuse(fmt::format("{} is not a finite number", value));
  }
  void between(double value, double low, double high) const {
    if (!(value >= low && value <= high))
      refuse(fmt::format("must be from {} to {}, not {}", low, high, value));
  }
  void positive(double value) const {
    finite({&value, 1});
    if (value <= 0) refuse(fmt::format("must be above 0, not {}", value));
  }
  void at_most(std::size_t count, std::size_t most) const {
    if (count > most) refuse(fmt::format("there are {}, and the limit is {}", count, most));
  }
  void color(const Rgb& rgb) const {
    for (const double channel : rgb)
      if (!(channel >= 0 && channel <= 1))
        refuse(fmt::format("red, green and blue must be from 0 to 1, not {}", channel));
  }
  void direction(const Triple& vector) const {
    finite(vector);
    if (vector == Triple{}) refuse("a direction cannot be 0, 0, 0");
  }
  void range(const Range& ends) const {
    finite(std::array{ends[0], ends[1], ends[1] - ends[0]});
    if (ends[0] >= ends[1])
      refuse(fmt::format("the low end, {}, must be below the high end, {}", ends[0], ends[1]));
  }
  template <class Stop>
  void ascending(const std::vector<Stop>& stops) const {
    for (std::size_t i = 0; i < stops.size(); ++i) {
      finite(std::array{stops[i].value, stops[i].value - stops[0].value});
      if (i > 0 && stops[i].value < stops[i - 1].value)
        refuse(fmt::format("values must ascend, but {} follows {}", stops[i].value,
                           stops[i - 1].value));
    }
  }

 private:
  std::string name_;
};

void check_data(const DataSpec& data, const Place& place) {
  if (data.path.empty()) place.refuse("missing\n  Name a data file, a folder or \"demo\".");
  if (data.dimensions && std::ranges::min(*data.dimensions) < 1)
    (place / "dimensions").refuse("each must be 1 or more");
  if (data.offset < 0) (place / "offset").refuse("cannot be negative");
  if (data.origin) (place / "origin").finite(*data.origin);
  if (data.spacing) {
    (place / "spacing").finite(*data.spacing);
    if (std::ranges::count(*data.spacing, 0.0) > 0) (place / "spacing").refuse("cannot be 0");
  }
}

void check_camera(const Camera& camera, const Place& place) {
  if (camera.position) (place / "position").finite(*camera.position);
  if (camera.look_at) (place / "look_at").finite(*camera.look_at);
  if (camera.up) (place / "up").direction(*camera.up);
  if (camera.from) (place / "from").direction(*camera.from);
  if (camera.position && camera.from) place.refuse("give only one of 'from' and 'position'");
  if (!(camera.fov > 0 && camera.fov < 180))
    (place / "fov").refuse(fmt::format("must be above 0 and below 180, not {}", camera.fov));
  (place / "zoom").between(camera.zoom, 1e-6, 1e6);
  if (camera.azimuth) (place / "azimuth").finite({&*camera.azimuth, 1});
  if (camera.height) {
    (place / "height").positive(*camera.height);
    if (!camera.orthographic) (place / "height").refuse("needs an orthographic camera");
  }

  std::optional<Triple> backward = camera.from;
  if (camera.position && camera.look_at) {
    backward = to_array(to_vec(*camera.position) - to_vec(*camera.look_at));
    place.finite(*backward);
    if (*backward == Triple{}) place.refuse("'position' and 'look_at' are the same point");
  }
  if (backward && camera.up &&
      !(length(cross(normalized(to_vec(*backward)), normalized(to_vec(*camera.up)))) > 1e-9))
    (place / "up").refuse("cannot lie along the line of sight");
}

void check_transform(const Transform& rows, const Place& place) {
  place.finite(rows);
  Affine map = Affine::from_rows(rows);
  for (int axis = 0; axis < 3; ++axis) map.axes[axis] = normalized(map.axes[axis]);
  if (!(std::abs(map.determinant()) > 1e-12)) place.refuse("flattens the data, having no inverse");
}

void check_colormap(const Coloring& color, const Place& place) {
  if (!color.colormap.empty()) {
    if (!color.stops.empty()) place.refuse("give a name or stops, not both");
    try {
      (void)colormap_stops(color.colormap);
    } catch (const Error& error) {
      place.refuse(error.what());
    }
  }
  place.ascending(color.stops);
  for (const ColorStop& stop : color.stops) place.color(stop.color);
  if (color.log && !color.stops.empty() && color.stops[0].value <= 0)
    place.refuse("a log scale needs values above 0");
}

void check_coloring(const Coloring& color, const Place& layer) {
  if (int{color.solid.has_value()} + int{!color.field.empty()} + int{color.by_rank} > 1)
    (layer / "color").refuse("give only one of a colour, a field and the rank");
  if (color.solid) (layer / "color").color(*color.solid);
  if (color.component.value_or(0) < 0) (layer / "component").refuse("cannot be negative");
  check_colormap(color, layer / "colormap");
  if (color.range) {
    (layer / "range").range(*color.range);
    if (color.log && (*color.range)[0] <= 0)
      (layer / "range").refuse("a log scale needs a low end above 0");
  }
}

void check_opacities(const std::vector<OpacityStop>& stops, const Place& place) {
  place.ascending(stops);
  for (const OpacityStop& stop : stops) place.between(stop.opacity, 0, 1);
}

void check_volume(const Layer& layer, const Place& place) {
  check_opacities(layer.opacities, place / "opacity");
  check_opacities(layer.gradient_opacities, place / "gradient_opacity");
  (place / "regions").at_most(layer.regions.size(), most_regions);
  for (std::size_t i = 0; i < layer.regions.size(); ++i) {
    const Place region = (place / "regions")[i];
    (region / "value").range(layer.regions[i].value);
    (region / "gradient").range(layer.regions[i].gradient);
    (region / "color").color(layer.regions[i].color);
    (region / "opacity").between(layer.regions[i].opacity, 0, 1);
  }
  if (layer.unit_distance) (place / "unit_distance").positive(*layer.unit_distance);
  if (layer.step) (place / "step").positive(*layer.step);
  (place / "fog").between(layer.fog, 0, 1);
}

void check_geometry(const Layer& layer, const Place& place) {
  if (!layer.opacities.empty() && layer.type != LayerType::automatic &&
      layer.type != LayerType::volume)
    (place / "opacity").refuse("must be a number; only a volume has stops");
  (place / "edge_color").color(layer.edge_color);
  (place / "line_width").between(layer.line_width, 0.1, most_pixels_a_mark);
  (place / "point_size").between(layer.point_size, 0.1, most_pixels_a_mark);
  if (layer.origin) (place / "origin").finite(*layer.origin);
  (place / "normal").direction(layer.normal);
  (place / "values").at_most(layer.values.size(), most_isovalues);
  (place / "values").finite(layer.values);
  const auto [low, high] = layer.between;
  if (!(low <= high) || low == all_values[1] || high == all_values[0])
    (place / "between").refuse(fmt::format("no value lies from {} to {}", low, high));
}

void check_glyphs(const Layer& layer, const Place& place) {
  (place / "count").between(layer.count, 1, most_glyphs);
  (place / "scale").positive(layer.scale);
  if (layer.type != LayerType::glyphs) {
    if (layer.on_plane) (place / "on_plane").refuse("only glyphs have it");
  } else if (!layer.on_plane && (layer.origin || layer.normal != Layer().normal)) {
    (place / "on_plane").refuse("must be set for glyphs with an origin or a normal");
  }
}

void check_seeds(const Seeds& seeds, const Place& place) {
  if (seeds.count) (place / "count").between(*seeds.count, 1, most_seeds);
  place.at_most(seeds.points.size(), most_seeds);
  for (const Triple& point : seeds.points) place.finite(point);
  for (const Triple& point : {seeds.from, seeds.to, seeds.center, seeds.u, seeds.v})
    place.finite(point);
  if (seeds.shape == Seeds::Shape::points && seeds.points.empty())
    place.refuse("needs at least one point");
  if (seeds.shape == Seeds::Shape::points && seeds.count)
    place.refuse("a list of points takes no count");
  if (seeds.shape == Seeds::Shape::sphere) (place / "radius").positive(seeds.radius);
  if (seeds.shape == Seeds::Shape::patch && seeds.patches.empty())
    (place / "patches").refuse("needs at least one name");
}

void check_flow(const Layer& layer, const Place& place) {
  check_seeds(layer.seeds, place / "seeds");
  if (layer.duration) (place / "duration").positive(*layer.duration);
  if (layer.radius.value_or(0) != 0) (place / "radius").positive(*layer.radius);
  (place / "emitters").at_most(layer.emitters.size(), most_emitters);
  for (std::size_t i = 0; i < layer.emitters.size(); ++i)
    check_seeds(layer.emitters[i], (place / "emitters")[i]);
  (place / "lifetime").between(layer.lifetime, 1, longest_lifetime);
  if (layer.pool) (place / "pool").between(*layer.pool, 1, most_particles);
  (place / "advecting_ranks").between(layer.advecting_ranks, 0, most_advecting_ranks);
  if (layer.steps) (place / "steps").between(*layer.steps, 0, most_particle_steps);
  if (layer.steps_ahead) (place / "steps_ahead").between(*layer.steps_ahead, 1, most_steps_ahead);
}

void check_layer(const Layer& layer, const Place& place) {
  for (const TypedKey& key : typed_keys())
    if (!key.applies_to(layer.type) && key.is_set(layer))
      (place / key.name).refuse(key.why_not(layer.type));
  if (layer.data) check_data(*layer.data, place / "data");
  check_transform(layer.transform, place / "transform");
  check_coloring(layer.color, place);
  (place / "opacity").between(layer.opacity, 0, 1);
  check_geometry(layer, place);
  check_glyphs(layer, place);
  check_volume(layer, place);
  check_flow(layer, place);
}

}  // namespace

void validate(const Scene& scene) {
  const bool needs_data =
      !scene.layers || std::ranges::any_of(*scene.layers, [](const Layer& l) { return !l.data; });
  if (needs_data || scene.data != DataSpec{}) check_data(scene.data, Place("data"));
  Place("time").finite({&scene.time.value, 1});
  for (const int side : scene.size) Place("size").between(side, 1, most_pixels_a_side);
  if (scene.samples) Place("samples").between(*scene.samples, 1, most_samples);
  Place("background").color(scene.background);
  check_camera(scene.camera, Place("camera"));
  if (!scene.layers) return;
  const Place layers("layers");
  layers.at_most(scene.layers->size(), most_layers);
  for (std::size_t i = 0; i < scene.layers->size(); ++i) check_layer((*scene.layers)[i], layers[i]);
}

}  // namespace weft
