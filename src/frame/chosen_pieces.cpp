#include "frame/chosen_pieces.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/names.h"
#include "data/cell_parts.h"
#include "frame/deal.h"

namespace weft {
namespace {

/// The cells of a piece that are in any of some zones.
class ZonedPiece : public CellPiece {
 public:
  ZonedPiece(std::string path, std::unique_ptr<CellPiece> whole, std::vector<std::size_t> zones)
      : path_(std::move(path)), whole_(std::move(whole)), zones_(std::move(zones)) {}

  CellFaces read_faces() override {
    const CellFaces faces = whole_->read_faces();
    std::vector<std::uint8_t> kept(faces.cell_count);
    for (const std::size_t zone : zones_)
      for (const std::uint32_t cell : whole_->read_zone(zone)) kept.at(cell) = 1;
    subset_ = select_cells(faces, kept);
    boundary_count_ = subset_.faces.count() - subset_.faces.inner_count();
    return std::move(subset_.faces);
  }

  Field read_points(std::size_t time) override {
    return picked(whole_->read_points(time), subset_.points, subset_.points.size());
  }

  CellValues read_field(const FieldInfo& field, std::size_t time) override {
    const CellValues all = whole_->read_field(field, time);
    const auto& which = field.association == Association::cell ? subset_.cells : subset_.points;
    return {picked(all.values, which, which.size()),
            picked(all.boundary, subset_.boundary, boundary_count_)};
  }

  std::vector<std::uint32_t> read_zone(std::size_t /*zone*/) override { return {}; }

  PointNumbers read_point_numbers() override {
    const PointNumbers all = whole_->read_point_numbers();
    if (all.numbers.empty()) return {};
    PointNumbers some{Buffer<std::uint64_t>(subset_.points.size()), all.of_region};
    std::ranges::transform(subset_.points, some.numbers.data(),
                           [&](std::uint32_t point) { return all.numbers[point]; });
    return some;
  }

 private:
  /// With room for `count` elements.
  [[nodiscard]] Field picked(const Field& from, std::span<const std::uint32_t> which,
                             std::size_t count) const {
    if (from.values.empty()) return {from.info};
    const std::size_t width = from.info.bytes_per_element();
    Field to{from.info, Buffer<std::byte>(count * width)};
    for (std::size_t i = 0; i < which.size(); ++i) {
      if (which[i] >= from.elements()) fail("{} has fewer values than its mesh needs", path_);
      std::memcpy(&to.values[i * width], &from.values[which[i] * width], width);
    }
    return to;
  }

  std::string path_;
  std::unique_ptr<CellPiece> whole_;
  std::vector<std::size_t> zones_;
  CellSubset subset_;
  std::size_t boundary_count_ = 0;
};

std::vector<std::size_t> zones_named(const std::vector<std::string>& patterns,
                                     const CellHeader& header, const std::string& path) {
  std::vector<std::size_t> zones;
  for (const std::string& pattern : patterns) {
    const std::size_t before = zones.size();
    for (std::size_t zone = 0; zone < header.zones.size(); ++zone)
      if (matches(pattern, header.zones[zone])) zones.push_back(zone);
    if (zones.size() == before)
      fail("{} has no zone '{}'{}", path, pattern,
           header.zones.empty() ? "\n  It has none." : suggest(pattern, header.zones));
  }
  return zones;
}

}  // namespace

ChosenPieces open_chosen(const Session& session, CellSource& source, const std::string& path,
                         const CellHeader& header, std::size_t step, const CellChoice& choice) {
  const std::vector<std::size_t> zones = zones_named(choice.zones, header, path);
  std::vector<std::size_t> within_pieces = zones;
  for (const PieceInfo& piece : header.pieces)
    if (piece.own_zone >= 0) std::erase(within_pieces, piece.own_zone);
  const auto in_zones = [&](const PieceInfo& piece) {
    if (zones.empty()) return !piece.fleeting;
    return piece.own_zone < 0 ? !within_pieces.empty()
                              : std::ranges::count(zones, piece.own_zone) > 0;
  };
  const bool extras =
      choice.extras || std::ranges::none_of(header.pieces, [&](const PieceInfo& piece) {
        return in_zones(piece) && !is_extra(piece);
      });
  const auto is_chosen = [&](const PieceInfo& piece) {
    return in_zones(piece) && is_extra(piece) == extras;
  };

  ChosenPieces chosen{.drops_cells = !within_pieces.empty()};
  std::vector<double> weights;
  for (std::size_t piece = 0; piece < header.pieces.size(); ++piece) {
    if (!is_chosen(header.pieces[piece])) continue;
    chosen.pieces.push_back(piece);
    weights.push_back(header.pieces[piece].weight);
  }
  chosen.pieces.resize(chosen.pieces.size() / choice.one_in);
  weights.resize(chosen.pieces.size());
  const Communicator& ranks = session.ranks;
  chosen.one_share = weights.size() == 1 && ranks.size() == 1;
  const bool are_held = !header.pieces.empty() && header.pieces[0].holder >= 0;
  auto hands =
      deal(are_held ? std::span<const double>() : weights, ranks.size() - session.spare_ranks);
  hands.resize(ranks.size());
  for (std::size_t piece = 0; are_held && piece < chosen.pieces.size(); ++piece)
    hands[header.pieces[chosen.pieces[piece]].holder].push_back({piece});
  for (PieceShare share : hands[ranks.rank()]) {
    share.piece = chosen.pieces[share.piece];
    std::unique_ptr<CellPiece> cells = source.open(share, step);
    if (chosen.drops_cells && header.pieces[share.piece].own_zone < 0)
      cells = std::make_unique<ZonedPiece>(path, std::move(cells), within_pieces);
    chosen.mine.push_back({share, std::move(cells)});
  }
  return chosen;
}

}  // namespace weft
