#include "api/tasks.h"

namespace weft {
namespace {

void describe_grid(const VolumeHeader& header, Description& description) {
  const Grid& grid = header.grid;
  description.format = header.format;
  description.cells = grid.cell_box().count();
  description.points = grid.point_box().count();
  description.times = header.times;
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

}  // namespace

Description describe(Library& library, const DataSpec& spec, TimeChoice time) {
  const Scene scene{spec, time};
  const Dataset data =
      place_layers(library, scene, time_of(library, scene, 0), Purpose::extraction)[0].data;
  Description description;
  if (data.grid)
    describe_grid(data.grid->header(), description);
  else
    describe_mesh(*data.mesh, description);

  const Bounds bounds = data.bounds();
  if (!bounds.empty())
    description.bounds = {bounds.low.x,  bounds.high.x, bounds.low.y,
                          bounds.high.y, bounds.low.z,  bounds.high.z};
  for (std::size_t field = 0; field < data.fields().size(); ++field) {
    const FieldInfo& info = data.fields()[field];
    const ValueRange range = data.range({field});
    description.fields.push_back(
        {info.name, info.association == Association::cell ? "cell" : "point",
         std::string(name_of(info.type)), info.components,
         range.empty() ? std::nullopt : std::optional(Range{range.low, range.high})});
  }
  return description;
}

}  // namespace weft
