#include "io/series/series.h"

#include <algorithm>

#include "core/error.h"
#include "io/volume/file_names.h"
#include "io/vtk/open_vtk.h"
#include "io/vtk/vtk_cells.h"

namespace weft {
namespace {

[[noreturn]] void fail_nested(const std::string& path, const std::string& listed) {
  fail("cannot read {}: it lists {}, which is a series itself", path, listed);
}

Timeline checked(Timeline timeline, const std::string& path) {
  for (const std::vector<ListedFile>& step : timeline.steps)
    for (const ListedFile& file : step) {
      if (has_extension(file.path, ".pvd") || has_extension(file.path, ".series"))
        fail_nested(path, file.path);
      if (step.size() > 1 && !has_vtk_extension(file.path))
        fail("cannot read {}: only VTK files can share a time, and {} is not one", path, file.path);
    }
  return timeline;
}

}  // namespace

Source open_step(DataSpec spec, const std::vector<ListedFile>& step) {
  if (has_vtk_extension(step.front().path) && holds_vtk_collection(step.front().path))
    fail_nested(spec.path, step.front().path);
  spec.path = step.front().path;
  return open_source(spec);
}

Source open_series(const DataSpec& spec, std::string format, Timeline (*read)(const std::string&)) {
  const TimelineReader read_timeline = [path = spec.path, read] {
    return checked(read(path), path);
  };
  Timeline timeline = read_timeline();
  const std::string& first = timeline.steps[0][0].path;
  const bool vtk = has_vtk_extension(first);
  const bool lone_files =
      std::ranges::all_of(timeline.steps, [](const auto& step) { return step.size() == 1; });
  if (lone_files && (!vtk || holds_vtk_image(first))) {
    Source source = open_step(spec, timeline.steps[0]);
    if (auto* volume = std::get_if<std::unique_ptr<VolumeSource>>(&source))
      if (auto series = volume_series(spec, timeline, std::move(*volume))) return series;
  }
  if (vtk) return open_vtk_cells(std::move(format), std::move(timeline), read_timeline);
  return cell_series(spec, std::move(timeline), read_timeline);
}

Source open_series_file(const DataSpec& spec) {
  return open_series(spec, "series of VTK files", read_series_file);
}

}  // namespace weft
