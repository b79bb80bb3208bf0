#include "io/foam/completeness.h"

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "core/parallel.h"
#include "io/foam/dictionary.h"
#include "io/foam/field_file.h"

namespace weft::foam {
namespace {

namespace fs = std::filesystem;

/// After so long without a new file, those that are missing are taken not to be coming.
constexpr std::chrono::seconds patience(10);

/// The fields and mesh files that the first subdomain has, or must get, within a time's folder.
std::set<std::string> files_at(const CaseCopy& copy, const TimeFolder& time) {
  const std::vector<std::string> regions = copy.regions_at(time);
  std::set<std::string> files = field_paths(copy, time, regions);
  for (const std::string& region : regions) {
    const Listing mesh = copy.list(0, time.name + '/' + region + "polyMesh");
    if (mesh.files.contains("points")) files.insert(region + "polyMesh/points");
    const auto topology = {"faces", "owner", "neighbour"};
    if (std::ranges::none_of(topology, [&](const char* name) { return mesh.files.contains(name); }))
      continue;
    for (const char* name : {"points", "faces", "owner", "neighbour", "boundary"})
      files.insert(region + "polyMesh/" + name);
  }
  return files;
}

bool changed_lately(const CaseCopy& copy, const TimeFolder& time,
                    const std::set<std::string>& files) {
  std::vector<Location> places = copy.places(0, time.name);
  for (const std::string& file : files)
    if (const auto found = copy.find(0, time.name + '/' + file)) places.push_back(*found);
  return std::ranges::any_of(places, [](const Location& place) {
    std::error_code error;
    const auto changed = fs::last_write_time(place.path, error);
    return !error && fs::file_time_type::clock::now() - changed < patience;
  });
}

/// Throws if the file stops early. No values are decoded.
void check_end(Document file, const std::string& case_folder) {
  Scanner& in = file.body;
  // OpenFOAM's last line spares looking through a long text.
  if (in.rest().ends_with("***** //\n")) return;
  if (const auto field = field_class_named(file.type)) {
    // The points of the mesh are a bare list, as the fields of particles are.
    if (field->holder == FieldClass::particles) return void(pass_list(in, field->item));
    const char* last = field->holder == FieldClass::cells_only ? "value" : "boundaryField";
    return void(read_dictionary(in, case_folder).at(last));
  }
  if (file.type == "polyBoundaryMesh") return void(read_named_dictionaries(in, case_folder));
  for (int lists = file.type.starts_with("faceCompact") ? 2 : 1; lists > 0; --lists)
    void(pass_list(in, {file.type == "faceList" ? ItemType::face : ItemType::label}));
}

}  // namespace

bool is_written(const CaseCopy& copy, const TimeFolder& time, int part, int parts) try {
  const auto start_of = [&](std::int64_t share) {
    return (copy.subdomains() * share + parts - 1) / parts;
  };
  const std::int64_t first = start_of(part), count = start_of(part + 1) - first;
  if (count == 0) return true;
  copy.forget_files();
  const std::set<std::string> files = files_at(copy, time);
  const auto here = std::ranges::find(copy.times(), time.name, &TimeFolder::name);
  const bool lacks_some =
      files.empty() ||
      (here != copy.times().begin() && !std::ranges::includes(files, files_at(copy, here[-1])));
  if (lacks_some && changed_lately(copy, time, files)) return false;
  for (const std::string& file : files)
    parallel_for(count, 8, [&](std::int64_t begin, std::int64_t end) {
      for (auto subdomain = static_cast<int>(first + begin); subdomain < first + end; ++subdomain)
        check_end(copy.open(subdomain, time.name + '/' + file), copy.case_folder());
    });
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace weft::foam
