#include <algorithm>

#include "api/tasks.h"
#include "core/error.h"
#include "data/mesh_probe.h"
#include "frame/cell_geometry.h"
#include "frame/field_lookup.h"

namespace weft {
namespace {

std::vector<std::string> stored_names(const Dataset& data) {
  std::vector<std::string> names;
  for (const FieldInfo& field : data.stored_fields())
    if (std::ranges::count(names, field.name) == 0) names.push_back(field.name);
  return names;
}

std::vector<double> sampled(const Dataset& data, std::size_t field, bool interpolate,
                            std::span<const Vec3> points) {
  return data.grid ? data.grid->sample(field, interpolate, points)
                   : data.cells->sample(field, interpolate, points);
}

/// Opens the layer's data as drawing does, so that what is loaded serves both. A derived `field`
/// is then on offer.
PlacedLayer open_layer(Library& library, Scene scene, std::size_t layer, std::optional<double> time,
                       const std::string& field = "") {
  if (!scene.layers) {
    const std::vector<PlacedLayer> usual = place_layers(library, scene, time, Purpose::drawing);
    scene.layers.emplace();
    for (const PlacedLayer& placed : usual) scene.layers->push_back(placed.layer);
  }
  if (layer >= scene.layers->size())
    fail("there is no layer {}: the scene has {}", layer + 1, scene.layers->size());
  scene.layers = {{(*scene.layers)[layer]}};
  if (!field.empty()) scene.layers->front().color = {.field = field};
  return place_layers(library, scene, time, Purpose::drawing).front();
}

/// Moves a position that is at most `slack` outside a grid onto its boundary.
Vec3 drawn_in(const Grid& grid, const Vec3& position, double slack) {
  const Vec3 last = grid.index_bounds().high;
  Vec3 index = grid.to_world.inverse().vector(position - grid.to_world.origin);
  for (int axis = 0; axis < 3; ++axis) index[axis] = std::clamp(index[axis], 0.0, last[axis]);
  const Vec3 inside = grid.to_world.point(index);
  return length(inside - position) <= slack ? inside : position;
}

bool is_made_of_faces(LayerType type) {
  return type == LayerType::surface || type == LayerType::slice || type == LayerType::clip ||
         type == LayerType::threshold || type == LayerType::isosurface;
}

/// The components of each of `fields`.
std::vector<std::vector<double>> values_on(const Session& session, PlacedLayer placed,
                                           std::span<const FieldChoice> fields, Vec3 position) {
  const Dataset& data = placed.data;
  std::vector<std::vector<double>> values;
  if (data.mesh) {
    const MeshValues near = values_near(session.ranks, *data.mesh->on(Device::scalar), position);
    for (const FieldChoice& choice : fields) values.push_back(near.fields[choice.field]);
    return values;
  }
  const bool has_faces = is_made_of_faces(placed.layer.type);
  // A position that is picked in a volume is less exact than one on a surface.
  const double slack = (has_faces ? 1e-5 : 1e-3) * length(data.bounds().extent());
  placed.layer.interpolate =
      has_faces ? is_interpolated(placed.layer) : placed.layer.type != LayerType::rays;
  if (data.grid) position = drawn_in(data.grid->header().grid, position, slack);
  for (const FieldChoice& choice : fields)
    values.push_back(sampled(data, choice.field, *placed.layer.interpolate, {&position, 1}));
  const auto is_known = [](const std::vector<double>& value) { return !std::isnan(value[0]); };
  if (data.grid || (!has_faces && std::ranges::any_of(values, is_known))) return values;

  // Only the layer's own faces tell which cell or patch shows at a position between two.
  if (!has_faces) placed.layer.type = LayerType::surface;
  Mesh faces = cell_geometry(session, placed, fields, Purpose::extraction);
  faces.move_to(Device::scalar);
  const MeshValues near = values_near(session.ranks, faces, position);
  return near.distance <= slack ? near.fields : values;
}

}  // namespace

ProbeResult probe(Library& library, const Scene& scene, const Probe& probe, std::size_t step) {
  const Scene plain{scene.data, scene.time};
  validate(plain);
  ProbeResult result{time_of(library, plain, step)};
  const Dataset data = open_for_fields(library, plain, result.time, probe.fields);
  if (data.mesh)
    fail("{} is a surface mesh, so it has no cells to look into\n  Probe a grid.", data.path());

  std::vector<Vec3> points;
  for (const Triple& point : probe.points) points.push_back(to_vec(point));
  for (const std::string& name : probe.fields.empty() ? stored_names(data) : probe.fields) {
    if (scene.time.kind == TimeChoice::Kind::all && !find_field(data.fields(), name)) {
      result.fields.push_back({name, 0});
      continue;
    }
    const std::size_t field = require_field(data.fields(), name, data.path());
    result.fields.push_back(
        {name, data.fields()[field].components, sampled(data, field, probe.interpolate, points)});
  }
  return result;
}

ProbeResult values_at(const Session& session, Library& library, const Scene& scene,
                      std::size_t layer, const Vec3& position) {
  validate(scene);
  ProbeResult result{time_of(library, scene, 0)};
  const PlacedLayer placed = open_layer(library, scene, layer, result.time);
  const std::vector<FieldInfo>& known = placed.data.fields();
  std::vector<FieldChoice> fields;
  for (const std::string& name : stored_names(placed.data))
    fields.push_back({require_field(known, name, placed.data.path())});
  const auto values =
      values_on(session, placed, fields, placed.placement.inverse().point(position));
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const FieldInfo& info = known[fields[i].field];
    result.fields.push_back({info.name, info.components, values[i]});
  }
  return result;
}

Distribution distribution(const Session& session, Library& library, const Scene& scene,
                          std::size_t layer, const std::string& field, std::optional<int> component,
                          int bins) {
  constexpr int most_bins = 65536;
  validate(scene);
  if (bins < 1 || bins > most_bins)
    fail_usage("the number of bins must be from 1 to {}, not {}", most_bins, bins);
  const Dataset data = open_layer(library, scene, layer, time_of(library, scene, 0), field).data;
  const std::size_t number = require_field(data.fields(), field, data.path());
  const FieldChoice choice{number, require_component(data.fields()[number], component, data.path()),
                           data.grid != nullptr};
  // Held, so that the range and the counts come of one reading.
  const auto loaded = data.grid ? data.grid->load(choice, data.grid->brick()) : nullptr;
  const ValueRange range = data.range(choice);
  if (range.empty()) return {std::nullopt, std::vector<double>(bins)};
  return {Range{range.low, range.high},
          data.mesh   ? count_primitives(session.ranks, *data.mesh->on(Device::scalar), number,
                                         choice.component, range, bins)
          : data.grid ? data.grid->histogram(choice, range, bins).counts
                      : data.cells->histogram(choice, range, bins).counts};
}

}  // namespace weft
