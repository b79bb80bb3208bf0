#include "api/tasks.h"
#include "core/error.h"
#include "core/names.h"
#include "data/mesh_sharing.h"
#include "frame/cell_geometry.h"
#include "frame/field_lookup.h"
#include "frame/flow_lines.h"
#include "frame/layer_geometry.h"
#include "frame/particle_source.h"
#include "io/mesh/write_geometry.h"
#include "weft/scene_keys.h"

namespace weft {
namespace {

/// Not a field that other pieces alone have, nor a point field that would get the name of an
/// averaged cell field.
bool is_carried(const Session& session, const PlacedLayer& placed, std::size_t field) {
  const Dataset& data = placed.data;
  const bool hidden = find_field(data.fields(), data.fields()[field].name) != field;
  if (hidden && is_interpolated(placed.layer)) return false;
  return !value_range(session.ranks, data.cells->values({field}, Device::scalar)->values, magnitude)
              .empty();
}

Mesh with_all_fields(const Session& session, PlacedLayer placed, const std::string& path,
                     LoadedFields& loaded) {
  if (placed.data.mesh)
    return placed.layer.type == LayerType::surface ? copy_of(*placed.data.mesh->on(Device::scalar))
                                                   : mesh_lines(session, placed);
  const Dataset& data = placed.data;
  std::vector<FieldChoice> fields;
  for (std::size_t field = 0; field < data.fields().size(); ++field)
    if (!data.cells || is_carried(session, placed, field)) fields.push_back({field});
  if (placed.layer.type == LayerType::particles) return particle_points(session, placed, fields);
  if (is_flow_lines(placed.layer.type))
    return flow_lines(
        session, placed, fields,
        lower_case(path).ends_with(".vtp") ? LineForm::polylines : LineForm::extracted);
  Mesh mesh = data.cells ? cell_geometry(session, placed, fields, Purpose::extraction)
                         : grid_geometry(session, placed, fields, loaded);
  mesh.move_to(Device::scalar);
  return mesh;
}

}  // namespace

void extract(Session& session, Library& library, const Scene& scene, const std::string& path,
             std::size_t step) {
  Communicator& ranks = session.ranks;
  validate(scene);
  if (ranks.is_root()) check_geometry_path(path);
  const auto layers =
      place_layers(library, scene, time_of(library, scene, step), Purpose::extraction);

  LoadedFields loaded;
  std::vector<std::vector<Mesh>> pieces;
  bool has_volumes = false;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (!layers[i].layer.visible) continue;
    if (layers[i].layer.type == LayerType::volume || layers[i].layer.type == LayerType::rays) {
      has_volumes = true;
      continue;
    }
    const TraceSpan span("extract");
    Mesh mine = with_all_fields(session, layers[i], path, loaded);
    note_if_empty(session, layers[i], i, mine);
    mine.to_world = layers[i].placement * mine.to_world;
    pieces.push_back(gather_meshes(ranks, std::move(mine)));
  }
  if (pieces.empty())
    fail("the scene has no geometry to extract\n  Add a surface, a slice or an isosurface.");
  if (has_volumes) session.note("volumes and rays have no geometry and are left out");
  loaded.clear();
  const TraceSpan span("write");
  if (ranks.is_root()) write_geometry(pieces, path);
}

}  // namespace weft
