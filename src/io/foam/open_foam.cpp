#include "io/foam/open_foam.h"

#include <algorithm>
#include <deque>
#include <filesystem>

#include "io/foam/completeness.h"
#include "io/foam/field_file.h"
#include "io/foam/pieces.h"

namespace weft {
namespace foam {
namespace {

class CaseSource : public CellSource {
 public:
  CaseSource(std::string folder, std::string_view survey) : folder_(std::move(folder)) {
    list_times(survey);
  }

  [[nodiscard]] const std::vector<double>& times() const override { return times_; }

  CellHeader header(std::size_t time) override { return describe(time)->header; }

  void refresh() override { list_times(survey_of(folder_)); }
  void refresh_by(std::string_view survey) override { list_times(survey); }

  bool is_complete(std::size_t time) override { return is_part_complete(time, 0, 1); }
  bool is_part_complete(std::size_t time, int part, int parts) override {
    if (times_.empty()) return true;
    const auto [copy, folder] = choose(time);
    return is_written(*copy, folder, part, parts);
  }

  std::unique_ptr<CellPiece> open(const PieceShare& share, std::size_t time) override {
    return open_piece([this](std::size_t at) { return step(at); }, share, time);
  }

 private:
  struct Choice {
    std::shared_ptr<const CaseCopy> copy;
    TimeFolder folder;
  };

  void list_times(std::string_view survey) {
    copies_ = copies_in(folder_, survey);
    std::set<double> all;
    for (const auto& copy : copies_)
      for (const TimeFolder& time : copy->times()) all.insert(time.value);
    times_.assign(all.begin(), all.end());
    recent_.clear();
  }

  /// A decomposed copy is quicker to share out, but fields may have been added to another.
  [[nodiscard]] Choice choose(std::size_t time) const {
    if (times_.empty()) return {copies_[0], no_time};
    std::vector<Choice> choices;
    for (const auto& copy : copies_)
      if (const auto folder = std::ranges::find(copy->times(), times_[time], &TimeFolder::value);
          folder != copy->times().end())
        choices.push_back({copy, *folder});
    Choice best = choices[0];
    for (const Choice& other : std::span(choices).subspan(1)) {
      const std::vector<std::string> regions = best.copy->regions_at(best.folder);
      const auto known = field_paths(*best.copy, best.folder, regions);
      const auto offered = field_paths(*other.copy, other.folder, regions);
      if (regions.empty() || (offered != known && std::ranges::includes(offered, known)))
        best = other;
    }
    return best;
  }

  /// Looks at the files afresh.
  std::shared_ptr<const Step> describe(std::size_t time) {
    const auto [copy, folder] = choose(time);
    auto step = std::make_shared<const Step>(describe_step(copy, folder, zone_names_));
    const std::lock_guard lock(mutex_);
    recent_.emplace_front(time, step);
    if (recent_.size() > 4) recent_.pop_back();
    return step;
  }

  std::shared_ptr<const Step> step(std::size_t time) {
    {
      const std::lock_guard lock(mutex_);
      for (const auto& [its_time, step] : recent_)
        if (its_time == time) return step;
    }
    return describe(time);
  }

  std::string folder_;
  std::vector<std::shared_ptr<const CaseCopy>> copies_;
  std::vector<double> times_;
  ZoneNames zone_names_;
  std::mutex mutex_;
  std::deque<std::pair<std::size_t, std::shared_ptr<const Step>>> recent_;
};

std::string case_folder_of(const DataSpec& spec) {
  std::error_code ignored;
  std::filesystem::path folder = spec.path;
  if (!is_directory(folder, ignored) || !folder.has_filename()) folder = folder.parent_path();
  return folder.empty() ? "." : folder.string();
}

}  // namespace
}  // namespace foam

namespace fs = std::filesystem;

bool is_openfoam_case(const std::string& folder) {
  std::error_code error;
  if (fs::exists(folder + "/system/controlDict", error) ||
      fs::is_directory(folder + "/constant", error) ||
      fs::is_directory(folder + "/processor0", error))
    return true;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with("processors") && entry->is_directory(error)) return true;
  }
  return false;
}

std::string survey_foam(const DataSpec& spec) {
  return foam::survey_of(foam::case_folder_of(spec));
}

Source open_surveyed_foam(const DataSpec& spec, std::string_view survey) {
  return std::make_unique<foam::CaseSource>(foam::case_folder_of(spec), survey);
}

Source open_foam(const DataSpec& spec) { return open_surveyed_foam(spec, survey_foam(spec)); }

}  // namespace weft
