#include "api/tasks.h"
#include "data/lattice/site_lattice.h"
#include "frame/cell_layers.h"

namespace weft {
namespace {

void describe_grid(const VolumeHeader& header, Description& description) {
  const Grid& grid = header.grid;
  description.format = header.format;
  description.cells = grid.cell_box().count();
  description.points = grid.point_box().count();
  description.grid = {{grid.points.x, grid.points.y, grid.points.z},
                      to_array(grid.spacing()),
                      to_array(grid.to_world.origin)};
}

void describe_mesh(const MeshData& mesh, Description& description) {
  description.format = mesh.format();
  description.cells = mesh.facts().cells;
  description.points = mesh.facts().points;
  description.patches = mesh.patch_names();
}

void describe_cells(const CellData& cells, Description& description) {
  description.format = cells.header().format;
  description.cells = cells.facts().cells;
  for (const PatchInfo& patch : cells.header().patches) description.patches.push_back(patch.name);
  description.zones = cells.header().zones;
  if (const auto lattice = cells.lattice())
    description.bounds = ends_of(lattice->bounds_of_centres());
}

/// A field that none of the cells has may be a cloud's.
ValueRange range_of(Library& library, const Scene& scene, const Dataset& data, std::size_t field) {
  ValueRange range = data.range({field});
  if (!data.cells) return range;
  data.cells->forget_fields();
  if (!range.empty()) return range;
  const CellChoice clouds{clouds_of(data.cells->header())};
  if (clouds.zones.empty()) return range;
  const Dataset others = library.open_cells(scene.data, clouds);
  others.cells->go_to(time_of(library, scene, 0).value_or(0),
                      scene.time.kind == TimeChoice::Kind::all);
  return others.range({field});
}

}  // namespace

std::array<double, 6> ends_of(const Bounds& bounds) {
  if (bounds.empty()) return {};
  return {bounds.low.x, bounds.high.x, bounds.low.y, bounds.high.y, bounds.low.z, bounds.high.z};
}

Description describe_briefly(const Dataset& data, std::vector<double> times) {
  Description description{.bounds = ends_of(data.bounds()), .times = std::move(times)};
  if (data.grid)
    describe_grid(data.grid->header(), description);
  else if (data.cells)
    describe_cells(*data.cells, description);
  else
    describe_mesh(*data.mesh, description);
  for (const FieldInfo& info : data.stored_fields())
    description.fields.push_back({info.name,
                                  info.association == Association::cell ? "cell" : "point",
                                  std::string(name_of(info.type)), info.components});
  return description;
}

Description describe(Library& library, const DataSpec& spec, TimeChoice time) {
  const Scene scene{spec, time};
  const Dataset data = open_for_fields(library, scene, time_of(library, scene, 0), {});
  Description description = describe_briefly(data, library.times_of(spec));
  if (data.cells) description.points = data.cells->count_points();
  for (std::size_t field = 0; field < description.fields.size(); ++field)
    if (const ValueRange range = range_of(library, scene, data, field); !range.empty())
      description.fields[field].range = {range.low, range.high};
  return description;
}

}  // namespace weft
