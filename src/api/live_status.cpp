#include "api/live_status.h"

#include <algorithm>

#include "api/tasks.h"

namespace weft {
namespace {

const DataSpec& spec_of(const Scene& scene, const PlacedLayer& placed) {
  return placed.layer.data ? *placed.layer.data : scene.data;
}

/// A layer may have only some zones or patches of its file.
const Dataset& most_of(const DataSpec& spec, const Scene& scene, const Plan& plan) {
  const auto share = [&](const PlacedLayer& placed) -> std::int64_t {
    const Dataset& data = placed.data;
    if (spec_of(scene, placed) != spec) return -1;
    return data.mesh ? data.mesh->facts().primitives : data.cells->facts().cells;
  };
  return std::ranges::max_element(plan.layers, {}, share)->data;
}

}  // namespace

std::vector<DataReport> data_reports(Library& library, const Scene& scene, const Plan& plan,
                                     std::vector<DataReport> reports) {
  for (const PlacedLayer& placed : plan.layers) {
    const DataSpec& spec = spec_of(scene, placed);
    const std::shared_ptr<GridData> grid = library.grid(spec);
    const bool is_lattice = placed.data.cells && placed.data.cells->header().lattice;
    const char* kind = grid                    ? "grid"
                       : library.is_mesh(spec) ? "mesh"
                       : is_lattice            ? "lattice"
                                               : "cells";
    const Dataset data = grid ? Dataset{.grid = grid} : most_of(spec, scene, plan);
    const auto known = std::ranges::find(reports, spec, &DataReport::spec);
    DataReport& report = known != reports.end() ? *known : reports.emplace_back();
    report = {spec, kind, describe_briefly(data, library.times_of(spec))};
  }
  return reports;
}

void report_layers(const Scene& scene, const Plan& plan, const Setting& setting, Status& status) {
  status.bounds = ends_of(setting.subject.bounds);
  for (const PlacedLayer& placed : plan.layers) {
    const auto data = std::ranges::find(status.data, spec_of(scene, placed), &DataReport::spec);
    status.layers.push_back(placed.layer);
    status.reports.push_back(
        {.data = static_cast<std::size_t>(data - status.data.begin()),
         .bounds = ends_of(placed.data.bounds().transformed(placed.placement))});
  }
}

}  // namespace weft
