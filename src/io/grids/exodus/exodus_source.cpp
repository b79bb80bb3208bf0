// Exodus II: one file or a decomposed set, and the restarts that follow it.

#include <filesystem>

#include "core/error.h"
#include "io/grids/exodus/exodus_file.h"
#include "io/grids/hdf5_turn.h"
#include "io/grids/open_grids.h"
#include "io/volume/file_names.h"
#include "io/volume/header_text.h"

namespace weft::grids {
namespace {

namespace fs = std::filesystem;

/// A name such as "a.e.16.03", which is file 3 of 16.
struct SetName {
  explicit SetName(const std::string& path) : stem(path) {
    const fs::path shorter = fs::path(path).replace_extension();
    const std::string last = fs::path(path).extension(), middle = shorter.extension();
    if (last.empty() || middle.empty()) return;
    const auto index = number_in<std::size_t>(last.substr(1));
    const auto count = number_in<std::size_t>(middle.substr(1));
    if (!index || !count || *index >= *count) return;
    stem = fs::path(shorter).replace_extension();
    files = *count;
    digits = last.size() - 1;
  }

  [[nodiscard]] std::string file(std::size_t index) const {
    return digits == 0 ? stem : fmt::format("{}.{}.{:0{}}", stem, files, index, digits);
  }

  std::string stem;
  std::size_t files = 1, digits = 0;
};

/// The first files of the run at `path` and of its restarts, such as "a.e-s002".
std::vector<std::string> runs_from(const std::string& path) {
  const SetName first(path);
  std::vector<std::string> runs{first.file(0)};
  const std::string start = fs::path(first.stem).filename().string() + "-s";
  for (const std::string& file : files_in(fs::absolute(path).parent_path())) {
    const SetName set(file);
    const std::string name = fs::path(set.stem).filename();
    if (name.starts_with(start) && number_in<unsigned>(name.substr(start.size())) &&
        (set.digits == 0) == (first.digits == 0) && file == set.file(0))
      runs.push_back(file);
  }
  return runs;
}

/// The pieces are the elements of each file, and then the sides of each, if there are side sets.
class ExodusCells final : public CellLister {
 public:
  explicit ExodusCells(std::string path) : path_(std::move(path)) {
    for (const std::string& file : runs_from(path_)) add_run(file);
    // As in ParaView, a single step is not a series.
    if (times_.size() == 1) times_.clear();
    times_ = rising(std::move(times_));
  }

  [[nodiscard]] const std::vector<double>& times() const override { return times_; }
  void refresh() override { *this = ExodusCells(path_); }

  bool is_complete(std::size_t time) override {
    const auto [run, step] = steps_[time];
    for (std::size_t i = 1; i < runs_[run].set.files; ++i)
      if (ExodusFile(runs_[run].set.file(i)).times().size() <= step) return false;
    return true;
  }

  CellHeader header(std::size_t time) override {
    const auto [run, step] = steps_[time];
    CellHeader header = runs_[run].names;
    const std::size_t files = runs_[run].set.files;
    header.pieces.resize(files);
    if (!header.patches.empty())
      header.pieces.resize(2 * files, {.region = 1, .weight = 0.1, .counts = false});
    header.faces_version = run;
    header.points_version = mixed(run, runs_[run].moves ? step : 0);
    return header;
  }

  CellList read_cells(std::size_t piece, std::size_t time) override {
    const ExodusFile file = open(piece, time);
    return is_sides(piece, time) ? file.sides(run_at(time).names.patches) : file.cells();
  }

  Field read_points(std::size_t piece, std::size_t time) override {
    return open(piece, time).points(steps_[time].number);
  }

  Field read_field(std::size_t piece, const FieldInfo& info, std::size_t time) override {
    const ExodusFile file = open(piece, time);
    Field field = file.field(info, steps_[time].number);
    if (!is_sides(piece, time) || info.association == Association::point) return field;
    return values_at(field, file.cells_of_sides());
  }

  std::vector<std::uint32_t> read_zone(std::size_t piece, std::size_t zone,
                                       std::size_t time) override {
    const ExodusFile file = open(piece, time);
    const std::vector<bool> inside = file.cells_in(run_at(time).names.zones[zone]);
    const auto cells = is_sides(piece, time) ? file.cells_of_sides() : all_of(inside.size());
    std::vector<std::uint32_t> chosen;
    for (std::size_t i = 0; i < cells.size(); ++i)
      if (inside[cells[i]]) chosen.push_back(i);
    return chosen;
  }

 private:
  /// Steps on one mesh. Its first file speaks for the others.
  struct Run {
    SetName set;
    CellHeader names;
    bool moves;
  };
  struct Step {
    std::size_t run, number;
  };

  void add_run(const std::string& first_file) {
    const SetName set(first_file);
    for (std::size_t i = 0; i < set.files; ++i)
      if (std::error_code ignored; !fs::exists(set.file(i), ignored))
        fail("{} is one of {} files, but {} is missing", path_, set.files, set.file(i));
    const ExodusFile file(first_file);
    std::vector<double> times = file.times();
    if (runs_.empty() && times.empty()) times = {0};
    // A restart replaces the steps that it repeats.
    while (!times.empty() && !times_.empty() && times_.back() >= times.front()) {
      times_.pop_back();
      steps_.pop_back();
    }
    for (std::size_t i = 0; i < times.size(); ++i) {
      times_.push_back(times[i]);
      steps_.push_back({runs_.size(), i});
    }
    runs_.push_back({set, file.names(), file.has_displacements()});
  }

  [[nodiscard]] const Run& run_at(std::size_t time) const { return runs_[steps_[time].run]; }
  [[nodiscard]] bool is_sides(std::size_t piece, std::size_t time) const {
    return piece >= run_at(time).set.files;
  }
  [[nodiscard]] ExodusFile open(std::size_t piece, std::size_t time) const {
    const SetName& set = run_at(time).set;
    return ExodusFile(set.file(piece % set.files));
  }

  std::string path_;
  std::vector<Run> runs_;
  std::vector<Step> steps_;
  std::vector<double> times_;
};

}  // namespace
}  // namespace weft::grids

void weft_open_grid(const std::string& path, weft::grids::Hdf5Terms& terms, weft::Source& source) {
  weft::grids::Hdf5Turn::go_by(terms);
  source = weft::source_of(std::make_unique<weft::grids::ExodusCells>(path));
}
