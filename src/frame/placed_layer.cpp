#include "frame/placed_layer.h"

#include <algorithm>
#include <set>

#include "core/error.h"

namespace weft {
namespace {

std::vector<Layer> layers_of(const Scene& scene) {
  return scene.layers.value_or(std::vector<Layer>(1));
}

/// One cell thick, as solvers keep two-dimensional flows.
bool is_sheet(const Grid& grid) {
  std::array points{grid.points.x, grid.points.y, grid.points.z};
  std::ranges::sort(points);
  return points[0] == 2 && points[1] > 8;
}

void settle_type(PlacedLayer& placed, Purpose purpose) {
  Layer& layer = placed.layer;
  const Dataset& data = placed.data;
  const bool has_volume = data.grid && !data.grid->header().grid.flat();
  const bool styled_as_surface = layer.edges || layer.representation != Representation::surface;
  if (layer.type == LayerType::automatic) {
    const bool styled_as_volume = !layer.opacities.empty() || !layer.regions.empty();
    const bool as_volume = has_volume && purpose == Purpose::drawing && !styled_as_surface &&
                           !data.fields().empty() &&
                           (styled_as_volume || !is_sheet(data.grid->header().grid));
    layer.type =
        as_volume || layer.mode == VolumeMode::maximum ? LayerType::volume : LayerType::surface;
  }
  if (layer.type == LayerType::volume && !has_volume)
    fail("{} is {}, so it has no volume to render\n  Draw it as a surface.", data.path(),
         data.grid ? "a flat image" : "a mesh");
  for (const std::string& pattern : layer.patches)
    if (data.grid && pattern != "*")
      fail("{} has no patch '{}'\n  A regular grid has no patches.", data.path(), pattern);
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

std::vector<PlacedLayer> place_layers(Library& library, const Scene& scene,
                                      std::optional<double> time, Purpose purpose) {
  std::vector<PlacedLayer> placed;
  for (const Layer& layer : layers_of(scene)) {
    const MeshChoice choice{layer.patches, purpose == Purpose::drawing};
    placed.push_back({layer, library.open(layer.data.value_or(scene.data), choice),
                      Affine::from_rows(layer.transform)});
    settle_type(placed.back(), purpose);
    if (const auto& grid = placed.back().data.grid)
      grid->go_to(time.value_or(0), scene.time.kind == TimeChoice::Kind::all);
  }
  return placed;
}

}  // namespace weft
