#include <algorithm>

#include "api/tasks.h"
#include "core/error.h"
#include "frame/field_lookup.h"

namespace weft {
namespace {

std::vector<std::string> stored_names(const Dataset& data) {
  std::vector<std::string> names;
  for (const FieldInfo& field : data.stored_fields())
    if (std::ranges::count(names, field.name) == 0) names.push_back(field.name);
  return names;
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
    result.fields.push_back({name, data.fields()[field].components,
                             data.grid ? data.grid->sample(field, probe.interpolate, points)
                                       : data.cells->sample(field, probe.interpolate, points)});
  }
  return result;
}

}  // namespace weft
