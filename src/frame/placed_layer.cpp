#include "frame/placed_layer.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "frame/cell_layers.h"
#include "frame/field_lookup.h"
#include "frame/layer_geometry.h"
#include "frame/layer_look.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

/// It stands out from the default colour maps.
constexpr Rgb cloud_color{0.95, 0.45, 0.15};

std::vector<Layer> layers_of(const Scene& scene) {
  return scene.layers.value_or(std::vector<Layer>(1));
}

/// One cell thick, as solvers keep two-dimensional flows.
bool is_sheet(const Grid& grid) {
  std::array points{grid.points.x, grid.points.y, grid.points.z};
  std::ranges::sort(points);
  return points[0] == 2 && points[1] > 8;
}

bool needs_cells(const Layer& layer) {
  return layer.type == LayerType::clip || layer.type == LayerType::threshold;
}

void go_to(const Dataset& data, const Scene& scene, std::optional<double> time) {
  const bool whole_series = scene.time.kind == TimeChoice::Kind::all;
  if (data.grid) data.grid->go_to(time.value_or(0), whole_series);
  if (data.cells) data.cells->go_to(time.value_or(0), whole_series);
}

Dataset open_data(Library& library, const Scene& scene, const Layer& layer,
                  std::optional<double> time, std::span<const std::string> fields,
                  Purpose purpose) {
  const DataSpec& spec = layer.data ? *layer.data : scene.data;
  Dataset data = library.open(spec, {layer.patches, purpose == Purpose::drawing}, {layer.zones});
  if (!data.cells && !layer.zones.empty())
    fail("{} has no zone '{}'\n  It has none.", data.path(), layer.zones[0]);
  Library::Names derived;
  for (const std::string& name : fields)
    if (!data.cells && parse_derived(name) && !find_field(data.fields(), name) &&
        std::ranges::count(derived, name) == 0)
      derived.push_back(name);
  if (data.grid && !derived.empty()) data = library.open_deriving(spec, derived);
  if (data.grid && needs_cells(layer)) data = library.open_cells(spec, {}, derived);
  if (data.mesh && (needs_cells(layer) || shows_vectors(layer) || !derived.empty()))
    data = library.open_cells(spec, {});
  go_to(data, scene, time);
  return data;
}

bool has_patches_elsewhere(const PlacedLayer& placed) {
  return !placed.patches.empty() &&
         std::ranges::any_of(placed.data.cells->header().pieces, is_extra) &&
         shown_bounds(placed).empty();
}

PlacedLayer place(Library& library, const Scene& scene, const Layer& layer,
                  std::optional<double> time, Purpose purpose) {
  const std::array fields{layer.field, layer.color.field};
  PlacedLayer placed{.layer = layer,
                     .data = open_data(library, scene, layer, time, fields, purpose),
                     .placement = Affine::from_rows(layer.transform),
                     .spec = layer.data.value_or(scene.data)};
  Dataset& data = placed.data;
  for (const std::string& pattern : layer.patches)
    if (data.grid && pattern != "*")
      fail("{} has no patch '{}'\n  A regular grid has no patches.", data.path(), pattern);
  if (!data.cells) return placed;
  placed.patches = patches_named(layer.patches, *data.cells);
  if (has_patches_elsewhere(placed)) {
    data = library.open_cells(placed.spec, {layer.zones, true});
    go_to(data, scene, time);
  }
  for (const std::string& name : fields) data.cells->offer(name);
  return placed;
}

/// Whether an automatic layer asks for rays, or is of a lattice and asks for nothing else.
bool suits_rays(const Layer& layer, bool is_lattice) {
  if (layer.show != RayQuantity::automatic || layer.fog > 0) return true;
  const auto is_foreign = [&](const TypedKey& key) {
    return !key.applies_to(LayerType::rays) && key.is_set(layer);
  };
  return is_lattice && layer.opacities.empty() && layer.interpolate != true &&
         std::ranges::none_of(typed_keys(), is_foreign);
}

/// Cells that are to be drawn, and not as a volume, stay `automatic`.
void settle_type(PlacedLayer& placed, Purpose purpose) {
  Layer& layer = placed.layer;
  const Dataset& data = placed.data;
  const bool has_volume = data.cells ? data.cells->facts().solid_cells > 0
                                     : data.grid && !data.grid->header().grid.flat();
  const bool styled_as_surface = layer.edges || layer.representation != Representation::surface;
  const bool is_lattice = data.cells && data.cells->header().lattice;
  if (layer.type == LayerType::automatic && purpose == Purpose::drawing &&
      suits_rays(layer, is_lattice))
    layer.type = LayerType::rays;
  if (layer.type == LayerType::rays && !is_lattice)
    fail("{} is not a lattice of fluid sites, so it has no rays\n  Draw it as a volume.",
         data.path());
  if (layer.type == LayerType::automatic) {
    const bool styled_as_volume = !layer.opacities.empty() || !layer.regions.empty();
    const bool as_volume = has_volume && purpose == Purpose::drawing && !styled_as_surface &&
                           !data.fields().empty() &&
                           (styled_as_volume || (data.grid && !is_sheet(data.grid->header().grid)));
    if (as_volume || layer.mode == VolumeMode::maximum)
      layer.type = LayerType::volume;
    else if (!data.cells || purpose != Purpose::drawing)
      layer.type = LayerType::surface;
  }
  if (layer.type == LayerType::volume && !has_volume)
    fail("{} is {}, so it has no volume to render\n  Draw it as a surface.", data.path(),
         data.grid    ? "a flat image"
         : data.cells ? "without solid cells"
                      : "a mesh");
}

/// An automatic layer takes the keys of a surface, a volume and rays.
void drop_foreign_keys(Layer& layer) {
  const Layer plain;
  if (!shows_field(layer)) layer.field.clear();
  const bool has_rays = layer.type == LayerType::rays;
  if (layer.type == LayerType::volume || has_rays) {
    copy_surface_look(plain, layer);
    layer.patches.clear();
  }
  if (layer.type != LayerType::volume)
    copy_volume_look({.unit_distance = has_rays ? layer.unit_distance : std::nullopt}, layer);
}

}  // namespace

std::vector<double> times_of(Library& library, const Scene& scene) {
  std::set<double> times;
  for (const Layer& layer : layers_of(scene))
    for (const double time : library.times_of(layer.data.value_or(scene.data))) times.insert(time);
  return {times.begin(), times.end()};
}

std::optional<double> time_of(Library& library, const Scene& scene, std::size_t step) {
  const std::vector<double> times = times_of(library, scene);
  if (times.empty()) return std::nullopt;
  switch (scene.time.kind) {
    case TimeChoice::Kind::first: return times.front();
    case TimeChoice::Kind::last: return times.back();
    case TimeChoice::Kind::value:
      return std::ranges::min(times, {},
                              [&](double time) { return std::abs(time - scene.time.value); });
    case TimeChoice::Kind::all: break;
  }
  if (step >= times.size()) fail("there is no step {}: the scene has {}", step, times.size());
  return times[step];
}

Dataset open_for_fields(Library& library, const Scene& scene, std::optional<double> time,
                        std::span<const std::string> fields) {
  Dataset data = open_data(library, scene, {}, time, fields, Purpose::extraction);
  if (data.cells)
    for (const std::string& name : fields) data.cells->offer(name);
  return data;
}

std::vector<PlacedLayer> place_layers(Library& library, const Scene& scene,
                                      std::optional<double> time, Purpose purpose) {
  std::vector<PlacedLayer> all;
  for (const Layer& layer : layers_of(scene)) {
    PlacedLayer placed = place(library, scene, layer, time, purpose);
    settle_type(placed, purpose);
    if (placed.layer.type != LayerType::automatic) {
      all.push_back(std::move(placed));
      continue;
    }
    const Layer clouds{.type = LayerType::surface,
                       .data = layer.data,
                       .visible = layer.visible,
                       .transform = layer.transform,
                       .color = {.solid = cloud_color},
                       .zones = clouds_of(placed.data.cells->header())};
    std::ranges::move(telling_layers(std::move(placed)), std::back_inserter(all));
    if (clouds.zones.empty() || !layer.zones.empty() || !layer.patches.empty()) continue;
    PlacedLayer parcels = place(library, scene, clouds, time, purpose);
    if (parcels.data.cells->facts().cells > 0) all.push_back(std::move(parcels));
  }
  for (PlacedLayer& placed : all) drop_foreign_keys(placed.layer);
  return all;
}

}  // namespace weft
