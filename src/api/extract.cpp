#include "api/tasks.h"
#include "core/error.h"
#include "data/mesh_sharing.h"
#include "io/mesh/write_geometry.h"

namespace weft {
namespace {

Mesh with_all_fields(const Session& session, const PlacedLayer& placed, LoadedFields& loaded) {
  if (placed.data.mesh)
    return placed.layer.type == LayerType::surface ? copy_of(placed.data.mesh->on(Device::scalar))
                                                   : mesh_lines(placed);
  std::vector<FieldChoice> fields;
  for (std::size_t field = 0; field < placed.data.fields().size(); ++field)
    fields.push_back({field});
  Mesh mesh = grid_geometry(session, placed, fields, loaded);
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
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].layer.type == LayerType::volume) continue;
    const TraceSpan span("extract");
    Mesh mine = with_all_fields(session, layers[i], loaded);
    note_if_empty(session, layers[i], i, mine);
    mine.to_world = layers[i].placement * mine.to_world;
    pieces.push_back(gather_meshes(ranks, std::move(mine)));
  }
  if (pieces.empty())
    fail("the scene has no geometry to extract\n  Add a surface, a slice or an isosurface.");
  if (pieces.size() < layers.size())
    session.note("volume layers have no geometry and are left out");
  loaded.clear();
  const TraceSpan span("write");
  if (ranks.is_root()) write_geometry(pieces, path);
}

}  // namespace weft
