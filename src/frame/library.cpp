#include "frame/library.h"

#include <algorithm>

#include "core/trace.h"

namespace weft {

Library::File& Library::file_for(const DataSpec& spec) {
  const auto known = std::ranges::find(files_, spec, &File::spec);
  if (known != files_.end()) return *known;

  const TraceSpan span("open");
  Source source = open_source(spec);
  // Only a file that every rank could open is remembered, so that their lists stay alike.
  session_.ranks.check_in();
  File file{spec};
  if (auto* volume = std::get_if<std::unique_ptr<VolumeSource>>(&source))
    file.grid = std::make_shared<GridData>(session_, spec.path, std::move(*volume));
  else
    file.mesh_source = std::get<MeshSource>(source);
  session_.load_ms += span.milliseconds();
  return files_.emplace_back(std::move(file));
}

Dataset Library::open(const DataSpec& spec, const MeshChoice& choice) {
  File& file = file_for(spec);
  if (file.grid) return {.grid = file.grid};
  for (const auto& [other, mesh] : file.meshes)
    if (other == choice) return {.mesh = mesh};
  auto mesh = std::make_shared<MeshData>(session_, spec.path, file.mesh_source, choice);
  file.meshes.emplace_back(choice, mesh);
  return {.mesh = mesh};
}

std::vector<double> Library::times_of(const DataSpec& spec) {
  const File& file = file_for(spec);
  return file.grid ? file.grid->header().times : std::vector<double>();
}

void Library::read_ahead(double time) {
  for (File& file : files_)
    if (file.grid) file.grid->read_ahead(time);
}

void Library::refresh() {
  for (File& file : files_)
    if (file.grid) file.grid->refresh(file.spec);
}

void Library::hold() {
  for (File& file : files_)
    if (file.grid) file.grid->hold();
}

void Library::close_unused() {
  for (File& file : files_)
    file.meshes.remove_if([](const auto& entry) { return entry.second.use_count() == 1; });
  files_.remove_if(
      [](const File& file) { return file.grid.use_count() <= 1 && file.meshes.empty(); });
}

}  // namespace weft
