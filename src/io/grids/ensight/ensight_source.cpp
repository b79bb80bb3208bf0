// EnSight: each part of each server is a piece.

#include <deque>
#include <filesystem>
#include <set>

#include "core/error.h"
#include "io/grids/ensight/case_file.h"
#include "io/grids/ensight/values.h"
#include "io/grids/open_grids.h"
#include "io/grids/variables.h"

namespace weft::grids {
namespace {

/// The last few results of scanning a file, so that reading its parts scans it once.
template <class Key, class Scan>
class RecentScans {
 public:
  template <class Make>
  std::shared_ptr<const Scan> get(const Key& key, Make make) {
    const std::lock_guard lock(mutex_);
    for (const auto& [known, scan] : scans_)
      if (known == key) return scan;
    auto scan = std::make_shared<const Scan>(make());
    scans_.emplace_front(key, scan);
    if (scans_.size() > 8) scans_.pop_back();
    return scan;
  }

 private:
  std::mutex mutex_;
  std::deque<std::pair<Key, std::shared_ptr<const Scan>>> scans_;
};

/// The files of one case.
class Server {
 public:
  explicit Server(EnsightCase files) : case_(std::move(files)) {}

  [[nodiscard]] const EnsightCase& files() const { return case_; }
  [[nodiscard]] const StoredStep& elements_step(double time) const {
    return case_.elements ? *case_.elements : case_.geometry.at(time);
  }
  std::shared_ptr<const EnsightGeometry> elements(double time) {
    return geometry(elements_step(time));
  }

  CellList read_cells(int number, double time) {
    const auto scan = elements(time);
    Records records(elements_step(time).path, scan->encoding);
    return scan->read_cells(records, part_of(*scan, number, records));
  }

  Field read_points(int number, double time) {
    const StoredStep& step = case_.geometry.at(time);
    const auto scan = geometry(step);
    Records records(step.path, scan->encoding);
    return scan->read_points(records, part_of(*scan, number, records));
  }

  Field read_field(int number, const FieldInfo& info, double time) {
    const auto variable = std::ranges::find_if(
        case_.variables, [&](const EnsightVariable& own) { return same_field(own.info, info); });
    if (variable == case_.variables.end()) return {info};
    const auto mesh = elements(time);
    Records records(present(variable->series.at(time)), mesh->encoding);
    return values(*variable, time, records)->read(records, part_of(*mesh, number, records));
  }

  /// A geometry that is cut between two parts or types of element shows that only beside a
  /// variable. One per element tells both, and a scalar is the quickest to scan.
  void check_geometry_is_whole(double time) {
    if (case_.variables.empty()) return;
    const auto mesh = elements(time);
    const auto& witness = *std::ranges::min_element(case_.variables, {}, [](const auto& variable) {
      return std::pair(variable.info.association == Association::point, variable.info.components);
    });
    checked_.get(elements_step(time), [&] {
      try {
        Records records(witness.series.at(time).path, mesh->encoding);
        values(witness, time, records);
        return true;
      } catch (const LackingGeometry&) {
        throw;
      } catch (const Error&) {
        return false;  // The variable's own damage matters only to those who use it.
      }
    });
  }

 private:
  std::shared_ptr<const EnsightValues> values(const EnsightVariable& variable, double time,
                                              Records& records) {
    const StoredStep& step = variable.series.at(time);
    const auto mesh = elements(time);
    return values_.get({&variable - case_.variables.data(), step, elements_step(time)}, [&] {
      go_to_step(records, step);
      EnsightValues scan(records, *mesh, variable.info);
      if (scan.empty() && records.at_end() && !case_.is_one_of_several) records.reject_end();
      return scan;
    });
  }

  /// A cut case file may name only the start of a path.
  [[nodiscard]] const std::string& present(const StoredStep& step) const {
    if (std::error_code error; !std::filesystem::exists(step.path, error) && !error)
      fail("{} names {}, which is missing", case_.path, step.path);
    return step.path;
  }

  static const EnsightPart& part_of(const EnsightGeometry& geometry, int number,
                                    const Records& records) {
    const EnsightPart* part = geometry.part(number);
    if (!part) fail("{} is cut short or damaged: it lacks part {}", records.path(), number);
    return *part;
  }

  void go_to_step(Records& records, const StoredStep& step) {
    if (step.index) {
      const auto starts = steps_.get({step.path, records.size()}, [&] { return records.steps(); });
      if (*step.index >= starts->size())
        fail("{} is cut short: it holds {} steps", step.path, starts->size());
      records.go_to((*starts)[*step.index]);
      records.expect("begin time step");
    } else {
      records.accept("begin time step");
    }
  }

  std::shared_ptr<const EnsightGeometry> geometry(const StoredStep& step) {
    return geometries_.get(step, [&] {
      Records records(step.path, Records::encoding_of(present(step)));
      if (records.encoding().form != Encoding::text) records.description();
      go_to_step(records, step);
      EnsightGeometry scan(records, case_.gold);
      const bool only_coordinates = case_.elements && step != *case_.elements;
      if (records.at_end() && !only_coordinates && scan.ends_before_elements())
        records.reject_end();
      return scan;
    });
  }

  EnsightCase case_;
  RecentScans<StoredStep, EnsightGeometry> geometries_;
  RecentScans<StoredStep, bool> checked_;
  RecentScans<std::tuple<std::size_t, StoredStep, StoredStep>, EnsightValues> values_;
  RecentScans<std::pair<std::string, std::uint64_t>, std::vector<Records::Place>> steps_;
};

class EnsightCells final : public CellLister {
 public:
  explicit EnsightCells(std::string path) : path_(std::move(path)) { open(); }

  [[nodiscard]] const std::vector<double>& times() const override { return times_; }
  void refresh() override { open(); }
  CellHeader header(std::size_t time) override { return layout(time)->header; }

  CellList read_cells(std::size_t index, std::size_t time) override {
    const Piece piece = layout(time)->pieces.at(index);
    CellList cells = piece.server->read_cells(piece.part, value_of(time));
    if (piece.patch != FaceRun::unnamed)
      cells.patches = to_buffer(std::vector<std::int32_t>(cells.cell_count(), piece.patch));
    return cells;
  }

  Field read_points(std::size_t index, std::size_t time) override {
    const Piece piece = layout(time)->pieces.at(index);
    return piece.server->read_points(piece.part, value_of(time));
  }

  Field read_field(std::size_t index, const FieldInfo& field, std::size_t time) override {
    const Piece piece = layout(time)->pieces.at(index);
    return piece.server->read_field(piece.part, field, value_of(time));
  }

  std::vector<std::uint32_t> read_zone(std::size_t index, std::size_t zone,
                                       std::size_t time) override {
    const Piece piece = layout(time)->pieces.at(index);
    return all_of(piece.zone == static_cast<int>(zone) ? piece.cells : 0);
  }

 private:
  struct Piece {
    Server* server;
    int part, zone, patch;
    std::size_t cells;
  };
  struct Layout {
    CellHeader header;
    std::vector<Piece> pieces;
  };

  void open() {
    std::deque<Server> servers;
    for (EnsightCase& files : read_cases(path_)) servers.emplace_back(std::move(files));
    const EnsightCase& first = servers.front().files();
    std::set<double> times(first.geometry.times.begin(), first.geometry.times.end());
    for (const EnsightVariable& variable : first.variables)
      times.insert(variable.series.times.begin(), variable.series.times.end());
    times_.assign(times.begin(), times.end());
    servers_ = std::move(servers);
    layouts_.emplace();
  }

  [[nodiscard]] double value_of(std::size_t time) const {
    return times_.empty() ? 0 : times_[time];
  }

  static std::uint64_t version_of(const StoredStep& step) {
    return mixed(std::hash<std::string>()(step.path), step.index.value_or(0));
  }

  Layout layout_at(double time) {
    Layout layout{{servers_.front().files().gold ? "EnSight Gold" : "EnSight 6"}};
    CellHeader& header = layout.header;
    for (Server& server : servers_) {
      server.check_geometry_is_whole(time);
      for (const auto& variable : server.files().variables) add_field(header.fields, variable.info);
      header.faces_version = mixed(header.faces_version, version_of(server.elements_step(time)));
      header.points_version =
          mixed(header.points_version, version_of(server.files().geometry.at(time)));
      for (const auto geometry = server.elements(time); const EnsightPart& part : geometry->parts) {
        const int zone = add_name(header.zones, part.name);
        if (part.cell_count == 0) continue;
        const int patch =
            part.is_surface() ? add_patch(header.patches, {part.name}) : FaceRun::unnamed;
        // The servers' shares of a part meet at seams.
        header.pieces.push_back(
            {.region = zone, .weight = static_cast<double>(part.cell_count), .own_zone = zone});
        layout.pieces.push_back({&server, part.number, zone, patch, part.cell_count});
      }
    }
    return layout;
  }

  std::shared_ptr<const Layout> layout(std::size_t time) {
    return layouts_->get(time, [&] { return layout_at(value_of(time)); });
  }

  std::string path_;
  std::deque<Server> servers_;
  std::vector<double> times_;
  std::optional<RecentScans<std::size_t, Layout>> layouts_;
};

}  // namespace
}  // namespace weft::grids

weft::Source weft::open_ensight(const DataSpec& spec) {
  return source_of(std::make_unique<grids::EnsightCells>(spec.path));
}
