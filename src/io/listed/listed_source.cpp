// What io/listed_cells.h declares.

#include <atomic>
#include <map>
#include <optional>

#include "core/error.h"
#include "core/scan.h"
#include "io/listed/share_faces.h"

namespace weft {
namespace {

bool is_lattice(const CellList& cells) { return cells.lattice[0] > 0; }

void check_count(const std::string& path, std::size_t found, std::size_t needed,
                 std::string_view what) {
  if (found != needed) fail("{} is damaged: it has {} {}, but needs {}", path, found, what, needed);
}

listed::ShareFaces faces_of_share(CellList cells, const Field& coordinates,
                                  const PieceShare& share) {
  const std::string& path = cells.path;
  const std::size_t count = cells.cell_count();
  listed::check_share_size(path, std::max(count, cells.point_count), "cells or points");
  if (coordinates.info.components != 3 || coordinates.info.type < ValueType::float32)
    fail("{} is damaged: its points are not three real numbers each", path);
  check_count(path, coordinates.elements(), cells.point_count, "points");
  if (!cells.ghosts.empty()) check_count(path, cells.ghosts.size(), count, "cell flags");
  if (!cells.patches.empty()) check_count(path, cells.patches.size(), count, "patch numbers");
  if (!cells.point_ghosts.empty())
    check_count(path, cells.point_ghosts.size(), cells.point_count, "point flags");
  const listed::Coordinates at(coordinates);
  return is_lattice(cells) ? lattice_faces(cells, at, share)
                           : listed_faces(std::move(cells), at, share);
}

/// Some or all of a piece's cells or points, in their order.
class Selection {
 public:
  /// All of them.
  explicit Selection(std::size_t among = 0) : among_(among) {}
  Selection(Buffer<std::uint32_t> chosen, std::size_t among) : among_(among) {
    if (chosen.size() < among) chosen_ = std::move(chosen);
  }

  [[nodiscard]] Field of(Field whole, const std::string& path) const {
    check_count(path, whole.elements(), among_, fmt::format("values of '{}'", whole.info.name));
    if (chosen_) select_items(whole, chosen_->span());
    return whole;
  }

  /// What the piece calls each.
  [[nodiscard]] Buffer<std::uint64_t> numbers() const {
    Buffer<std::uint64_t> numbers(chosen_ ? chosen_->size() : among_);
    for_each_index(numbers.size(),
                   [&](std::size_t i) { numbers[i] = chosen_ ? (*chosen_)[i] : i; });
    return numbers;
  }

  /// The selection's own numbers for those of `items` that are in it.
  [[nodiscard]] std::vector<std::uint32_t> among(std::vector<std::uint32_t> items,
                                                 const std::string& path) const {
    if (!items.empty() && std::ranges::max(items) >= among_)
      fail("{} is damaged: a zone has a cell that is not among its {}", path, among_);
    if (!chosen_) return items;
    std::vector<bool> wanted(among_);
    for (const std::uint32_t item : items) wanted[item] = true;
    items.clear();
    for (std::uint32_t i = 0; i < chosen_->size(); ++i)
      if (wanted[(*chosen_)[i]]) items.push_back(i);
    return items;
  }

 private:
  std::size_t among_;
  std::optional<Buffer<std::uint32_t>> chosen_;
};

/// Renumbers `corners` so that they leave none out.
Selection keep_used_points(Buffer<std::uint32_t>& corners, std::size_t points) {
  Buffer<std::uint32_t> numbers(points + 1);
  numbers.fill_bytes(0);
  for_each_index(corners.size(), [&](std::size_t i) {
    std::atomic_ref(numbers[corners[i]]).store(1, std::memory_order_relaxed);
  });
  Buffer<std::uint32_t> used(exclusive_scan(numbers));
  if (used.size() < points) {
    for_each_index(points, [&](std::uint32_t point) {
      if (numbers[point] != numbers[point + 1]) used[numbers[point]] = point;
    });
    for_each_index(corners.size(), [&](std::size_t i) { corners[i] = numbers[corners[i]]; });
  }
  return {std::move(used), points};
}

class ListedPiece final : public CellPiece {
 public:
  ListedPiece(CellLister& lister, const PieceShare& share, std::size_t time)
      : lister_(lister), share_(share), time_(time) {}

  CellFaces read_faces() override {
    CellList list = lister_.read_cells(share_.piece, time_);
    path_ = list.path;
    const std::size_t cells = list.cell_count(), points = list.point_count;
    Field coordinates = lister_.read_points(share_.piece, time_);
    if (points == 0) coordinates = {{"", Association::point, 3}};
    listed::ShareFaces found = faces_of_share(std::move(list), coordinates, share_);
    unused_points_ = found.unused_points;
    cells_ = Selection(std::move(found.cells), cells);
    points_ =
        found.uses_all_points ? Selection(points) : keep_used_points(found.faces.points, points);
    coordinates_ = points_.of(std::move(coordinates), path_);
    return std::move(found.faces);
  }

  Field read_points(std::size_t time) override {
    std::optional<Field> known = std::exchange(coordinates_, std::nullopt);
    if (known && time == time_) return std::move(*known);
    return points_.of(lister_.read_points(share_.piece, time), path_);
  }

  CellValues read_field(const FieldInfo& field, std::size_t time) override {
    Field whole = lister_.read_field(share_.piece, field, time);
    if (whole.values.empty()) return {{field}};
    return {
        (field.association == Association::cell ? cells_ : points_).of(std::move(whole), path_)};
  }

  std::vector<std::uint32_t> read_zone(std::size_t zone) override {
    return cells_.among(lister_.read_zone(share_.piece, zone, time_), path_);
  }

  PointNumbers read_point_numbers() override {
    return {share_.parts > 1 ? points_.numbers() : Buffer<std::uint64_t>(), false, unused_points_};
  }

 private:
  CellLister& lister_;
  PieceShare share_;
  std::size_t time_;
  std::string path_;
  Selection cells_, points_;
  std::size_t unused_points_ = 0;
  std::optional<Field> coordinates_;  // read for the faces, and not yet asked for
};

class ListedSource final : public CellSource {
 public:
  explicit ListedSource(std::unique_ptr<CellLister> lister) : lister_(std::move(lister)) {}

  [[nodiscard]] const std::vector<double>& times() const override { return lister_->times(); }

  CellHeader header(std::size_t time) override {
    CellHeader header = lister_->header(time);
    std::map<int, int> pieces_in;
    for (const PieceInfo& piece : header.pieces) ++pieces_in[piece.region];
    for (PieceInfo& piece : header.pieces) piece.knows_seams |= pieces_in[piece.region] == 1;
    return header;
  }

  MeshChecksums checksums(std::size_t time, int part, int parts) override {
    return lister_->checksums(time, part, parts);
  }
  void refresh() override { lister_->refresh(); }
  bool is_complete(std::size_t time) override { return lister_->is_complete(time); }

  std::unique_ptr<CellPiece> open(const PieceShare& share, std::size_t time) override {
    return std::make_unique<ListedPiece>(*lister_, share, time);
  }

 private:
  std::unique_ptr<CellLister> lister_;
};

}  // namespace

std::size_t CellList::cell_count() const {
  if (!is_lattice(*this)) return types.size();
  std::size_t count = 1;
  for (const std::int64_t size : lattice) count *= std::max<std::int64_t>(size - 1, 1);
  return count;
}

CellList lattice_cells(std::string path, const std::array<std::int64_t, 3>& points) {
  double count = 1;
  for (const std::int64_t size : points) count *= static_cast<double>(size);
  if (std::ranges::min(points) < 0 || count >= listed::most_items)
    fail("cannot read {}: a piece of a grid cannot have {}x{}x{} points", path, points[0],
         points[1], points[2]);
  CellList cells{std::move(path), static_cast<std::size_t>(count)};
  if (count > 0) cells.lattice = points;
  return cells;
}

CellFaces faces_of(CellList cells, const Field& coordinates) {
  return faces_of_share(std::move(cells), coordinates, {}).faces;
}

std::unique_ptr<CellSource> source_of(std::unique_ptr<CellLister> lister) {
  return std::make_unique<ListedSource>(std::move(lister));
}

}  // namespace weft
