#include "frame/library.h"

#include <algorithm>

#include "frame/derived_grid.h"
#include "frame/field_lookup.h"
#include "frame/grid_cells.h"
#include "io/held/held_data.h"
#include "io/series/series.h"

namespace weft {
namespace {

/// Collective.
std::string shared_survey(Communicator& ranks, const DataSpec& spec) {
  return ranks.broadcast_text(ranks.is_root() ? survey(spec) : std::string());
}

}  // namespace

const std::string& Dataset::path() const {
  return grid ? grid->path() : cells ? cells->path() : mesh->path();
}

const std::vector<FieldInfo>& Dataset::fields() const {
  return grid ? grid->header().fields : cells ? cells->fields() : mesh->fields();
}

ValueRange Dataset::range(const FieldChoice& choice) const {
  if (mesh) return mesh->range(choice.field, choice.component);
  return grid ? grid->range(choice) : cells->range(choice);
}

Stance Dataset::stance() const {
  return grid ? grid->header().stance : cells ? cells->header().stance : mesh->facts().stance;
}

Bounds Dataset::bounds() const {
  return grid ? grid->header().grid.bounds() : cells ? cells->facts().bounds : mesh->facts().bounds;
}

std::optional<std::size_t> Dataset::step() const {
  if (grid && !grid->header().times.empty()) return grid->step();
  return cells ? cells->step() : std::nullopt;
}

bool Library::catch_up(File& file) {
  const HeldData& held = *session_.options.held;
  if (file.layout != held.layout(file.spec.path)) return false;
  if (std::exchange(file.edition, held.edition()) == held.edition()) return true;
  if (file.grid) file.grid->forget_values();
  for (const auto& [choice, cells] : file.cells) {
    // It lasts as long as the mesh does.
    const std::shared_ptr<FlowCache> flow = cells->flow_cache;
    cells->forget_steps();
    cells->flow_cache = flow;
    cells->particle_cache = nullptr;
  }
  return true;
}

Library::File& Library::file_for(const DataSpec& spec, const Names& derived) {
  const auto known = std::ranges::find_if(
      files_, [&](const File& file) { return file.spec == spec && file.derived == derived; });
  if (known != files_.end()) {
    if (!is_held(spec.path) || catch_up(*known)) return *known;
    files_.erase(known);
  }

  const Loading loading(session_);
  const HeldData* held = session_.options.held.get();
  Source source = is_held(spec.path) ? open_source(spec, held)
                                     : open_source(spec, shared_survey(session_.ranks, spec));
  // Only a file that every rank could open is remembered, so that their lists stay alike.
  session_.ranks.check_in();
  File file{spec, derived};
  if (is_held(spec.path)) {
    if (session_.groups > 1)
      fail_usage(
          "the decomposition '{}' needs a copy of {} in each group of ranks\n  A solver's data "
          "stays where it is: use sort-last or sort-middle.",
          session_.options.decomposition, spec.path);
    file = {spec, derived, held->layout(spec.path), held->edition()};
  }
  if (auto* volume = std::get_if<std::unique_ptr<VolumeSource>>(&source))
    file.grid = std::make_shared<GridData>(session_, spec.path,
                                           with_derived(std::move(*volume), derived, spec.path));
  else if (auto* cells = std::get_if<std::unique_ptr<CellSource>>(&source))
    file.cell_file.reset(new CellFile{spec.path, std::move(*cells)});
  else
    file.mesh_source = std::get<MeshSource>(source);
  if (file.grid && !file.grid->header().caveat.empty()) session_.note(file.grid->header().caveat);
  return files_.emplace_back(std::move(file));
}

Dataset Library::open(const DataSpec& spec, const MeshChoice& choice, const CellChoice& cells) {
  if (is_held(spec.path) && session_.spare_ranks > 0)
    fail_usage("no rank can only advect, as {} stays on those that hold it", spec.path);
  File& file = file_for(spec);
  if (file.grid) return {.grid = file.grid};
  if (file.cell_file) return open_cells(spec, cells);
  for (const auto& [other, mesh] : file.meshes)
    if (other == choice) return {.mesh = mesh};
  auto mesh = std::make_shared<MeshData>(session_, spec.path, file.mesh_source, choice);
  file.meshes.emplace_back(choice, mesh);
  return {.mesh = mesh};
}

Dataset Library::open_deriving(const DataSpec& spec, const Names& derived) {
  const std::shared_ptr<GridData> grid = file_for(spec, derived).grid;
  if (!grid) fail("{} is no longer a regular grid", spec.path);
  for (const std::string& name : derived)
    grid->fetch(require_field(grid->header().fields, name, spec.path), grid->brick());
  return {.grid = grid};
}

Dataset Library::open_cells(const DataSpec& spec, const CellChoice& choice, const Names& derived) {
  File& file = file_for(spec, derived);
  for (const auto& [other, cells] : file.cells)
    if (other == choice) return {.cells = cells};
  if (!file.cell_file) {
    auto source = file.grid ? cells_of_grid(spec, derived, session_)
                            : cells_of_mesh(spec.path, file.mesh_source([](double) {}));
    session_.ranks.check_in();
    file.cell_file.reset(new CellFile{spec.path, std::move(source)});
  }
  file.cells.emplace_back(choice, std::make_shared<CellData>(session_, file.cell_file, choice));
  return {.cells = file.cells.back().second};
}

std::vector<double> Library::times_of(const DataSpec& spec) {
  const File& file = file_for(spec);
  if (file.grid) return file.grid->header().times;
  return file.cell_file ? file.cell_file->source->times() : std::vector<double>();
}

void Library::read_ahead(double time) {
  for (const File& file : files_) {
    if (file.grid.use_count() > 1) file.grid->read_ahead(time);
    for (const auto& [choice, cells] : file.cells) cells->read_ahead(time);
  }
}

void Library::refresh() {
  for (File& file : files_) {
    for (const auto& [choice, cells] : file.cells) cells->forget_steps();
    if (file.grid) file.grid->refresh(file.spec, file.derived);
    if (!file.cell_file) continue;
    const std::string surveyed = shared_survey(session_.ranks, file.spec);
    surveyed.empty() ? file.cell_file->source->refresh()
                     : file.cell_file->source->refresh_by(surveyed);
  }
}

bool Library::newest_is_complete() {
  Communicator& ranks = session_.ranks;
  const auto complete = [&](const File& file) {
    if (!file.cell_file) return true;
    const std::lock_guard lock(file.cell_file->reading);
    CellSource& source = *file.cell_file->source;
    return source.times().empty() ||
           source.is_part_complete(source.times().size() - 1, ranks.rank(), ranks.size());
  };
  return ranks.reduce(std::ranges::all_of(files_, complete), Communicator::Reduction::min) > 0;
}

void Library::hold() {
  for (const File& file : files_) {
    if (file.grid) file.grid->hold();
    for (const auto& [choice, cells] : file.cells) cells->hold();
  }
}

void Library::close_unused() {
  const auto unused = [](const auto& entry) { return entry.second.use_count() == 1; };
  for (File& file : files_) {
    file.meshes.remove_if(unused);
    file.cells.remove_if(unused);
  }
  const auto is_unused = [](const File& file) {
    return file.grid.use_count() <= 1 && file.meshes.empty() && file.cells.empty();
  };
  files_.remove_if([&](const File& file) { return !file.derived.empty() && is_unused(file); });
  // Each scene asks for the plain file first.
  files_.remove_if([&](const File& file) {
    return is_unused(file) && std::ranges::count(files_, file.spec, &File::spec) == 1;
  });
}

}  // namespace weft
