#include "io/foam/case_copy.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/error.h"
#include "io/opened_files.h"
#include "io/volume/header_text.h"

namespace weft::foam {
namespace {

namespace fs = std::filesystem;

void add_to_listing(const std::string& folder, Listing& listing) {
  remember_listed(folder);
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::string name = entry->path().filename();
    if (name.starts_with('.')) continue;
    if (entry->is_directory(ignored))
      listing.folders.insert(std::move(name));
    else if (entry->is_regular_file(ignored))
      listing.files.insert(name.ends_with(".gz") ? name.substr(0, name.size() - 3) : name);
  }
  if (error == std::errc::permission_denied) fail("cannot list {}: {}", folder, error.message());
}

/// Far more than any decomposition, and few enough to list.
std::optional<int> subdomain_number(std::string_view text) {
  const auto number = number_in<int>(text);
  return number && is_digit(text[0]) && *number < 1 << 22 ? number : std::nullopt;
}

constexpr std::string_view own_prefix = "processor", collated_prefix = "processors";

/// Of a folder processorN.
std::optional<int> own_number(std::string_view name) {
  return name.starts_with(own_prefix) ? subdomain_number(name.substr(own_prefix.size()))
                                      : std::nullopt;
}

}  // namespace

CaseCopy::CaseCopy(std::string case_folder, const std::set<std::string>& folders)
    : case_folder_(std::move(case_folder)) {
  find_times(folders);
}

CaseCopy::CaseCopy(std::string case_folder, int subdomains, std::vector<CollatedFolder> collated,
                   bool has_own_folders)
    : case_folder_(std::move(case_folder)),
      subdomains_(subdomains),
      collated_(std::move(collated)),
      has_own_folders_(has_own_folders) {
  find_times(list(0, "").folders);
}

void CaseCopy::find_times(const std::set<std::string>& folders) {
  for (const std::string& name : folders)
    if (const auto value = number_in<double>(name); value && std::isfinite(*value))
      times_.push_back({*value, name});
  std::ranges::stable_sort(times_, {}, &TimeFolder::value);
  const auto same = [](const TimeFolder& a, const TimeFolder& b) { return a.value == b.value; };
  times_.erase(std::unique(times_.begin(), times_.end(), same), times_.end());
}

std::vector<Location> CaseCopy::places(int subdomain, const std::string& path) const {
  if (!is_decomposed()) return {{fmt::format("{}/{}", case_folder_, path)}};
  std::vector<Location> places;
  for (const auto& [name, first, last] : collated_)
    if (first <= subdomain && subdomain <= last)
      places.push_back({fmt::format("{}/{}/{}", case_folder_, name, path), subdomain - first});
  if (has_own_folders_ || places.empty())
    places.push_back({fmt::format("{}/processor{}/{}", case_folder_, subdomain, path)});
  return places;
}

Listing CaseCopy::list(int subdomain, const std::string& folder) const {
  Listing listing;
  for (const Location& place : places(subdomain, folder)) add_to_listing(place.path, listing);
  return listing;
}

std::optional<Location> CaseCopy::find(int subdomain, const std::string& file) const {
  std::error_code ignored;
  for (const Location& place : places(subdomain, file))
    for (const char* ending : {"", ".gz"})
      if (fs::exists(place.path + ending, ignored))
        return Location{place.path + ending, place.block};
  return std::nullopt;
}

Document CaseCopy::open(int subdomain, const std::string& file, Extent extent) const {
  const auto location = find(subdomain, file);
  if (!location) fail("{} is missing", places(subdomain, file)[0].path);
  return documents_.open(*location, extent);
}

std::optional<MeshFolders> CaseCopy::mesh_at(const std::string& region, double time) const {
  const auto updated = [&](MeshFolders mesh, const TimeFolder& at) {
    const std::string folder = fmt::format("{}/{}polyMesh/", at.name, region);
    const std::set<std::string> files = list(0, folder).files;
    if (files.contains("points")) mesh.points = folder;
    if (files.contains("boundary")) mesh.boundary = folder;
    if (files.contains("faces") || files.contains("owner")) mesh.points = mesh.faces = folder;
    return mesh;
  };
  const std::size_t count =
      std::ranges::upper_bound(times_, time, {}, &TimeFolder::value) - times_.begin();
  const std::lock_guard lock(mutex_);
  std::vector<MeshFolders>& known = meshes_[region];
  if (known.empty()) known.push_back(updated({}, no_time));
  while (known.size() <= count) known.push_back(updated(known.back(), times_[known.size() - 1]));
  MeshFolders mesh = known[count];
  if (known.size() > times_.size()) known.pop_back();  // the newest may still be being written
  // A lone boundary file is a template, or what cleaning a case has left.
  if (mesh.points.empty()) return std::nullopt;
  if (mesh.faces.empty()) mesh.faces = mesh.points;
  if (mesh.boundary.empty()) mesh.boundary = mesh.faces;
  return mesh;
}

std::vector<std::string> CaseCopy::regions_at(const TimeFolder& time) const {
  std::set<std::string> names = list(0, no_time.name).folders;
  names.merge(list(0, time.name).folders);
  std::vector<std::string> regions;
  if (mesh_at("", time.value)) regions.emplace_back();
  for (const std::string& name : names)
    if (name != "polyMesh" && name != "uniform" && mesh_at(name + '/', time.value))
      regions.push_back(name + '/');
  return regions;
}

std::string survey_of(const std::string& case_folder) {
  Listing listing;
  add_to_listing(case_folder, listing);
  std::string survey = "/";
  std::optional<int> last;
  for (const std::string& name : listing.folders)
    if (const auto number = own_number(name))
      last = std::max(last, number);
    else
      survey += name + '/';
  return last ? fmt::format("{}{}{}/", survey, own_prefix, *last) : survey;
}

std::vector<std::shared_ptr<const CaseCopy>> copies_in(const std::string& case_folder,
                                                       std::string_view survey) {
  std::set<std::string> folders;
  for (const std::string_view name : words_of(survey, "/")) folders.emplace(name);
  int own_folders = 0;
  std::map<int, std::vector<CaseCopy::CollatedFolder>> decompositions;
  for (const std::string& name : folders) {
    if (name.starts_with(collated_prefix)) {
      std::vector<int> numbers;
      for (const auto word : words_of(std::string_view(name).substr(collated_prefix.size()), "_-"))
        numbers.push_back(subdomain_number(word).value_or(-1));
      if (numbers.size() == 1) numbers = {numbers[0], 0, numbers[0] - 1};
      if (numbers.size() == 3 && numbers[1] >= 0 && numbers[1] <= numbers[2] &&
          numbers[2] < numbers[0])
        decompositions[numbers[0]].push_back({name, numbers[1], numbers[2]});
    } else if (const auto number = own_number(name)) {
      own_folders = *number + 1;
    }
  }
  if (own_folders > 0) decompositions.try_emplace(own_folders);

  std::vector<std::shared_ptr<const CaseCopy>> copies;
  copies.reserve(decompositions.size() + 1);
  for (auto& [count, collated] : decompositions)
    copies.push_back(
        std::make_shared<CaseCopy>(case_folder, count, std::move(collated), count == own_folders));
  copies.push_back(std::make_shared<CaseCopy>(case_folder, folders));
  std::erase_if(copies, [](const auto& copy) {
    return copy->regions_at(copy->times().empty() ? no_time : copy->times().back()).empty();
  });
  if (copies.empty())
    fail(
        "{} has no mesh: there is no constant/polyMesh/points{}\n  Make one, such as with "
        "blockMesh.",
        case_folder, decompositions.empty() ? "" : ", nor one in its first subdomain");
  return copies;
}

}  // namespace weft::foam
