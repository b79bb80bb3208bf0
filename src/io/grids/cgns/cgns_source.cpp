// CGNS: each zone is a piece, and the faces of its boundary conditions are another.

#include <map>

#include "core/error.h"
#include "io/grids/cgns/boundaries.h"
#include "io/grids/cgns/elements.h"
#include "io/grids/hdf5_turn.h"
#include "io/grids/open_grids.h"

namespace weft::grids {
namespace {

struct Series {
  std::vector<double> times;
  std::vector<std::vector<std::string>> zones_at;  ///< For each step, or empty if all always exist.
};

Series series_of(const CgnsNode& base) {
  Series series;
  for (const CgnsNode& node : base.children("BaseIterativeData_t")) {
    for (const char* name : {"IterationValues", "TimeValues"})
      if (const auto values = node.find(name))
        series.times = rising(values->numbers<double>().to_vector());
    const auto pointers = node.find("ZonePointers");
    if (!pointers || series.times.empty()) continue;
    const std::vector<std::string> names = pointers->words();
    const std::size_t each = names.size() / series.times.size();
    for (std::size_t step = 0; each > 0 && step < series.times.size(); ++step)
      series.zones_at.emplace_back(names.begin() + step * each, names.begin() + (step + 1) * each);
  }
  return series;
}

class CgnsCells final : public CellLister {
 public:
  explicit CgnsCells(std::string path) : path_(std::move(path)), names_{"CGNS"} {
    const std::vector<CgnsNode> bases = CgnsNode(path_).children("CGNSBase_t");
    for (std::size_t i = 0; i < bases.size(); ++i) add_base(bases[i], static_cast<int>(i));
    if (members_.empty()) fail("{} has no zones", path_);
  }

  [[nodiscard]] const std::vector<double>& times() const override { return times_; }

  void refresh() override {
    CgnsCells now(path_);
    names_ = std::move(now.names_);
    members_ = std::move(now.members_);
    times_ = std::move(now.times_);
  }

  CellHeader header(std::size_t time) override {
    CellHeader header = names_;
    for (const auto& [member, is_sides] : pieces_at(time)) {
      const CgnsZone& zone = member->zone;
      const std::size_t step = member->step_at(time);
      // The zones of a base meet at seams.
      header.pieces.push_back(
          {.region = 2 * member->base + is_sides,
           .weight = static_cast<double>(zone.cell_count()) / (is_sides ? 10 : 1),
           .counts = !is_sides,
           .own_zone = member->name});
      for (const std::size_t solution : zone.solutions_at[step])
        for (const JoinedField& field : zone.solutions[solution].fields)
          add_field(header.fields, field.info);
      const std::hash<std::string> hash;
      header.faces_version = mixed(header.faces_version, hash(zone.address));
      header.points_version = mixed(header.points_version, hash(zone.address + zone.grid_at[step]));
    }
    return header;
  }

  CellList read_cells(std::size_t piece, std::size_t time) override {
    const auto [member, is_sides] = pieces_at(time).at(piece);
    const CgnsZone& zone = member->zone;
    if (is_sides) return sides_of(*member);
    const CgnsNode node = open(zone);
    if (zone.structured) return lattice_cells(node.place(), zone.points);
    return CgnsElements(node, zone.cell_dimensions).cells(zone.point_count());
  }

  Field read_points(std::size_t piece, std::size_t time) override {
    const Member& member = *pieces_at(time).at(piece).member;
    return member.zone.read_points(open(member.zone), member.step_at(time));
  }

  Field read_field(std::size_t piece, const FieldInfo& info, std::size_t time) override {
    const auto [member, is_sides] = pieces_at(time).at(piece);
    Field field = member->zone.read_field(open(member->zone), info, member->step_at(time));
    if (!is_sides || info.association == Association::point) return field;
    const std::lock_guard lock(mutex_);
    return values_at(field, owners_[member->zone.address]);
  }

  std::vector<std::uint32_t> read_zone(std::size_t piece, std::size_t zone,
                                       std::size_t time) override {
    const auto [member, is_sides] = pieces_at(time).at(piece);
    if (member->name != static_cast<int>(zone)) return {};
    const std::lock_guard lock(mutex_);
    return all_of(is_sides ? owners_[member->zone.address].size() : member->zone.cell_count());
  }

 private:
  struct Member {
    CgnsZone zone;
    int base, name;
    std::vector<int> patches;  ///< For each boundary.
    std::vector<bool> exists;  ///< At each step.

    [[nodiscard]] std::size_t step_at(std::size_t time) const {
      return std::min(time, exists.size() - 1);
    }
  };
  struct Piece {
    const Member* member;
    bool is_sides;
  };

  void add_base(const CgnsNode& node, int number) {
    const std::vector<std::int32_t> dimensions = node.integers(2);
    if (dimensions[0] < 1 || dimensions[0] > 3)
      node.reject(fmt::format("cells cannot have {} dimensions", dimensions[0]));
    const Series series = series_of(node);
    if (series.times.size() > times_.size()) times_ = series.times;
    const CgnsBase base{dimensions[0], dimensions[1],
                        std::max<std::size_t>(series.times.size(), 1)};
    for (const CgnsNode& zone : node.children("Zone_t")) {
      Member member{CgnsZone(zone, base), number, add_name(names_.zones, zone.name())};
      for (const auto& boundary : member.zone.boundaries)
        member.patches.push_back(add_patch(names_.patches, boundary.patch));
      for (const auto& names : series.zones_at)
        member.exists.push_back(std::ranges::any_of(names, [&](const std::string& name) {
          return name == zone.name() || name == member.zone.address;
        }));
      member.exists.resize(base.steps, true);
      members_.push_back(std::move(member));
    }
  }

  [[nodiscard]] std::vector<Piece> pieces_at(std::size_t time) const {
    std::vector<Piece> pieces;
    for (const bool is_sides : {false, true})
      for (const Member& member : members_)
        if (member.exists[member.step_at(time)] && !(is_sides && member.patches.empty()))
          pieces.push_back({&member, is_sides});
    return pieces;
  }

  [[nodiscard]] CgnsNode open(const CgnsZone& zone) const { return CgnsNode(path_)[zone.address]; }

  CellList sides_of(const Member& member) {
    CgnsSides sides = read_sides(open(member.zone), member.zone, member.patches);
    const std::lock_guard lock(mutex_);
    owners_[member.zone.address] = std::move(sides.owners);
    return std::move(sides.cells);
  }

  std::string path_;
  CellHeader names_;
  std::vector<Member> members_;
  std::vector<double> times_;
  std::mutex mutex_;
  /// By zone: the cells behind the sides that have been read, which always comes first.
  std::map<std::string, std::vector<std::uint32_t>> owners_;
};

}  // namespace
}  // namespace weft::grids

void weft_open_grid(const std::string& path, weft::grids::Hdf5Terms& terms, weft::Source& source) {
  weft::grids::Hdf5Turn::go_by(terms);
  source = weft::source_of(std::make_unique<weft::grids::CgnsCells>(path));
}
