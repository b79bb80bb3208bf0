#include "io/volume/dicom/series.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/error.h"
#include "core/parallel.h"
#include "io/volume/header_text.h"
#include "io/volume/slice_files.h"

namespace weft::dicom {
namespace {

using Series = std::vector<DataSet>;

std::vector<DataSet> data_sets_in(const std::string& folder) {
  const std::vector<std::string> files = dicom_candidates(folder);
  std::vector<DataSet> sets(files.size());
  parallel_for(std::ssize(files), 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index)
      if (looks_like_dicom(files[index])) sets[index] = DicomFile(files[index]).data_set();
  });
  std::erase_if(sets, [](const DataSet& set) { return !set.has_pixels(); });
  return sets;
}

std::vector<Series> by_series(std::vector<DataSet> sets) {
  std::map<std::string, std::size_t> places;
  std::vector<Series> all;
  for (DataSet& set : sets) {
    const auto [place, added] = places.emplace(set.text(Tag::series_uid), all.size());
    if (added) all.emplace_back();
    all[place->second].push_back(std::move(set));
  }
  return all;
}

/// Drops the items that fail `test`, unless all do.
template <class Item, class Test>
void prefer(std::vector<Item>& items, Test test) {
  if (std::ranges::any_of(items, test)) std::erase_if(items, std::not_fn(test));
}

/// Scanners add pictures of where the slices lie.
bool is_slice(const DataSet& set) {
  return set.text(Tag::image_type).find("LOCALIZER") == std::string_view::npos;
}

bool has_position(const DataSet& set) { return !set.text(Tag::position).empty(); }

bool has_frames(const DataSet& set) { return set.integer_or(Tag::frames, 1) > 1; }

[[noreturn]] void fail_several(const std::string& folder, const std::vector<Series>& all) {
  constexpr std::size_t most_listed = 20;
  std::string list;
  for (const Series& series : std::span(all).first(std::min(all.size(), most_listed)))
    list += fmt::format("\n    {}: series {} {}, {} file{}", series[0].path,
                        excerpt(series[0].text(Tag::series_number)),
                        excerpt(series[0].text(Tag::series_description)), series.size(),
                        series.size() == 1 ? "" : "s");
  fail("{} holds {} DICOM series\n  Name a file of the one you want:{}", folder, all.size(), list);
}

/// The only series that is more than localisers, a lone image or screenshots.
Series series_in(const std::string& folder) {
  std::vector<DataSet> sets = data_sets_in(folder);
  if (sets.empty()) fail("{} holds DICOM files, but no pixels", folder);
  prefer(sets, is_slice);
  std::vector<Series> all = by_series(std::move(sets));
  prefer(all, [](const Series& series) { return series.size() > 1 || has_frames(series[0]); });
  prefer(all, [](const Series& series) { return has_position(series[0]); });
  if (all.size() > 1) fail_several(folder, all);
  return std::move(all[0]);
}

/// A slice stands for all of its series in its folder.
Series series_of(const std::string& path) {
  const DataSet named = DicomFile(path).data_set();
  if (!named.has_pixels()) fail("{} is a DICOM file without pixels", path);
  const std::string_view uid = named.text(Tag::series_uid);
  if (has_frames(named) || !has_position(named) || !is_slice(named) || uid.empty()) return {named};
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  Series series = data_sets_in(folder.empty() ? "." : folder);
  std::erase_if(series, [&](const DataSet& set) {
    return set.text(Tag::series_uid) != uid || !is_slice(set);
  });
  if (series.empty()) series.push_back(named);  // its name is a hidden one
  return series;
}

void drop_copies(Series& series) {
  std::set<std::string> seen;
  std::erase_if(series, [&](const DataSet& set) {
    // Careless converters give all slices one UID, or none.
    const bool told_apart = has_position(set) || !set.text(Tag::instance_number).empty();
    return told_apart && !set.text(Tag::instance_uid).empty() &&
           !seen.insert(fmt::format("{} {} {}", set.text(Tag::instance_uid),
                                    set.text(Tag::instance_number), set.text(Tag::position)))
                .second;
  });
}

}  // namespace

std::vector<Image> read_series(const std::string& path) {
  std::error_code ignored;
  Series sets = std::filesystem::is_directory(path, ignored) ? series_in(path) : series_of(path);
  drop_copies(sets);

  std::vector<Image> images;
  for (DataSet& set : sets) {
    const FrameShape shape = images.emplace_back(std::move(set)).shape();
    if (const FrameShape& first = images[0].shape(); shape != first)
      fail("{}: its slices differ: {} is {}x{}x{} {}, but {} is {}x{}x{} {}", path,
           images[0].set().path, first.columns, first.rows, first.samples,
           name_of(images[0].type()), images.back().set().path, shape.columns, shape.rows,
           shape.samples, name_of(images.back().type()));
  }
  return images;
}

}  // namespace weft::dicom
