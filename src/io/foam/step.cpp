#include "io/foam/step.h"

#include <algorithm>

#include "core/error.h"
#include "io/foam/dictionary.h"
#include "io/foam/field_file.h"

namespace weft::foam {
namespace {

/// Returns its number. Regions, cell zones and clouds of one name are one zone.
int add_zone(CellHeader& header, const std::string& name) {
  const auto zone = std::ranges::find(header.zones, name) - header.zones.begin();
  if (zone == std::ssize(header.zones)) header.zones.push_back(name);
  return static_cast<int>(zone);
}

void add_fields(std::vector<FieldInfo>& fields, const std::vector<FieldInfo>& more) {
  for (const FieldInfo& field : more)
    if (std::ranges::find(fields, field.name, &FieldInfo::name) == fields.end())
      fields.push_back(field);
}

std::vector<Step::Region> regions_of(const CaseCopy& copy, const TimeFolder& time) {
  std::vector<Step::Region> regions;
  const std::vector<std::string> paths = copy.regions_at(time);
  if (paths.empty()) fail("{} has no mesh at or before time {}", copy.case_folder(), time.name);
  for (const std::string& path : paths) {
    Step::Region& region = regions.emplace_back();
    region.name = path.empty() ? "region0" : path.substr(0, path.size() - 1);
    region.folder = fmt::format("{}/{}", time.name, path);
    region.mesh = *copy.mesh_at(path, time.value);
    if (!copy.times().empty()) region.fields = list_fields(copy, 0, region.folder, false);
  }
  // splitMeshRegions leaves the mesh that it split, which would lie on top of the regions.
  const auto replaces_default = [&](const Step::Region& region) {
    return copy.find(0, region.mesh.faces + "cellRegionAddressing") ||
           (regions[0].fields.empty() && !region.fields.empty());
  };
  if (paths[0].empty() && std::any_of(regions.begin() + 1, regions.end(), replaces_default))
    regions.erase(regions.begin());
  return regions;
}

/// Of the first subdomain, roughly.
double cells_in(const CaseCopy& copy, const MeshFolders& mesh) {
  Document owner = copy.open(0, mesh.faces + "owner", Extent::header);
  if (const std::uint64_t noted = noted_cell_count_of(owner)) return noted;
  return is_digit(owner.body.peek()) ? 1 + owner.body.count() / 3. : 1;
}

void add_patches(Step& step, Step::Region& region) {
  for (BoundaryPatch& patch : read_boundary(*step.copy, 0, region.mesh)) {
    if (patch.whole_name != patch.name) continue;
    region.patches[patch.name] = static_cast<int>(step.header.patches.size());
    if (step.regions.size() > 1) {
      patch.groups.push_back(patch.name);
      patch.name = fmt::format("{}/{}", region.name, patch.name);
    }
    step.header.patches.push_back({std::move(patch.name), std::move(patch.groups)});
  }
}

/// Adds the clouds that have particles in `folder`, which holds a region's fields at some time.
void add_clouds(Step& step, std::size_t region, const std::string& folder) {
  const CaseCopy& copy = *step.copy;
  // A cloud may have particles in any few subdomains. Solvers name it in the `uniform` folder of
  // all, which spares searching thousands in vain.
  std::set<std::string> sought = copy.list(0, folder + "uniform/lagrangian").folders;
  const bool is_named = !sought.empty();
  const int searched = is_named ? copy.subdomains() : std::min(copy.subdomains(), 64);
  std::set<std::string> found;
  for (int subdomain = 0; subdomain < searched && !(is_named && sought.empty()); ++subdomain)
    for (const std::string& name : copy.list(subdomain, folder + "lagrangian").folders) {
      if (found.contains(name)) continue;
      const std::string within = fmt::format("lagrangian/{}/", name);
      if (!copy.find(subdomain, folder + within + "positions") &&
          !copy.find(subdomain, folder + within + "coordinates"))
        continue;
      found.insert(name);
      sought.erase(name);
      const std::string now = step.regions[region].folder + within;
      auto cloud = std::ranges::find(step.clouds, now, &Step::Cloud::folder);
      if (cloud == step.clouds.end()) cloud = step.clouds.insert(cloud, {name, now, region});
      add_fields(cloud->fields, list_fields(copy, subdomain, folder + within, true));
    }
}

void add_clouds(Step& step, const TimeFolder& time) {
  const auto& times = step.copy->times();
  for (std::size_t region = 0; region < step.regions.size() && !times.empty(); ++region) {
    const std::string& folder = step.regions[region].folder;
    add_clouds(step, region, folder);
    // A film must be able to name a cloud before its first particles are injected.
    if (time.name != times.back().name)
      add_clouds(step, region, times.back().name + folder.substr(time.name.size()));
  }
  std::ranges::sort(step.clouds, {}, &Step::Cloud::folder);
}

void set_versions(Step& step) {
  std::string faces = fmt::format("{} {}", step.copy->is_decomposed(), step.copy->subdomains());
  std::string points;
  for (const Step::Region& region : step.regions) {
    faces += fmt::format(" {} {}", region.mesh.faces, region.mesh.boundary);
    points += region.mesh.points;
  }
  for (const Step::Cloud& cloud : step.clouds)
    faces += fmt::format(" {} {}", cloud.region, cloud.name);
  step.header.faces_version = std::hash<std::string>()(faces);
  step.header.points_version = std::hash<std::string>()(faces + points);
}

}  // namespace

std::vector<std::string> ZoneNames::in(const CaseCopy& copy, const MeshFolders& mesh) {
  const auto file = copy.find(0, mesh.faces + "cellZones");
  if (!file) return {};
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = known_.find(file->path); found != known_.end()) return found->second;
  }
  std::vector<std::string> names;
  const Scanner list = copy.open(0, mesh.faces + "cellZones").body;
  for (const Entry& zone : read_named_dictionaries(list, copy.case_folder()).entries)
    names.push_back(zone.key);
  const std::lock_guard lock(mutex_);
  return known_[file->path] = std::move(names);
}

Step describe_step(const std::shared_ptr<const CaseCopy>& copy, const TimeFolder& time,
                   ZoneNames& zone_names) {
  Step step{copy, regions_of(*copy, time)};
  add_clouds(step, time);
  CellHeader& header = step.header;
  header.format = "OpenFOAM";
  PieceInfo piece{.knows_seams = true};
  for (Step::Region& region : step.regions) {
    add_fields(header.fields, region.fields);
    add_patches(step, region);
    if (step.regions.size() > 1) add_zone(header, region.name);
    for (const std::string& name : zone_names.in(*copy, region.mesh)) add_zone(header, name);
    piece.weight = cells_in(*copy, region.mesh);
    header.pieces.insert(header.pieces.end(), copy->subdomains(), piece);
    ++piece.region;
  }
  piece.counts = false;
  piece.fleeting = true;
  const auto mesh_zones = std::ssize(header.zones);
  for (const Step::Cloud& cloud : step.clouds) {
    add_fields(header.fields, cloud.fields);
    const int zone = add_zone(header, cloud.name);
    piece.own_zone = zone >= mesh_zones ? zone : -1;
    piece.weight = header.pieces[cloud.region * copy->subdomains()].weight / 10;  // a guess
    header.pieces.insert(header.pieces.end(), copy->subdomains(), piece);
    ++piece.region;
  }
  set_versions(step);
  return step;
}

}  // namespace weft::foam
