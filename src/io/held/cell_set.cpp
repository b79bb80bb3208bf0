// Cells of any shape in blocks. Each block is a piece that stays on its rank.

#include <algorithm>

#include "core/error.h"
#include "io/held/cell_block.h"
#include "io/held/set.h"
#include "io/mesh/distinct.h"

namespace weft::held {
namespace {

/// In a census: the block, its cells, and the versions of its faces and its points.
constexpr std::size_t numbers_a_piece = 4;

class CellSet final : public Set {
 public:
  using Set::Set;

  Source open() override;

  bool adapt(const Roll& roll) override {
    header_ = {"in situ", roll.fields};
    blocks_.clear();
    for (int rank = 0; rank < ranks_.size(); ++rank)
      for (std::span n = roll.numbers[rank]; !n.empty(); n = n.subspan(numbers_a_piece)) {
        header_.pieces.push_back({.weight = static_cast<double>(n[1]), .holder = rank});
        blocks_.push_back(n[0]);
        for (const std::int64_t number : {std::int64_t{rank} + 1, n[0], n[1], n[2]})
          header_.faces_version = mix_hash(header_.faces_version, number);
        header_.points_version = mix_hash(header_.points_version + header_.faces_version, n[3]);
      }
    return true;
  }

  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const CellHeader& header() const { return header_; }

  [[nodiscard]] BlockReader reader(std::size_t piece) const {
    if (header_.pieces[piece].holder != ranks_.rank())
      fail("{} is needed on a rank that does not hold it", path_);
    return {lent<HeldCells>().blocks[blocks_[piece]],
            fmt::format("block {} of {} on rank {}", blocks_[piece], path_, ranks_.rank())};
  }

 private:
  CellHeader header_;
  std::vector<std::size_t> blocks_;  // for each piece, among its rank's
};

class HeldLister final : public CellLister {
 public:
  explicit HeldLister(std::shared_ptr<const CellSet> set) : set_(std::move(set)) {}

  [[nodiscard]] const std::vector<double>& times() const override { return set_->times(); }
  CellHeader header(std::size_t /*time*/) override { return set_->header(); }
  CellList read_cells(std::size_t piece, std::size_t /*time*/) override {
    return set_->reader(piece).cells();
  }
  Field read_points(std::size_t piece, std::size_t /*time*/) override {
    return set_->reader(piece).points();
  }
  Field read_field(std::size_t piece, const FieldInfo& field, std::size_t /*time*/) override {
    const std::vector<FieldInfo>& fields = set_->header().fields;
    for (std::size_t number = 0; number < fields.size(); ++number)
      if (fields[number].name == field.name && fields[number].association == field.association)
        return set_->reader(piece).field(number);
    return {field};
  }
  std::vector<std::uint32_t> read_zone(std::size_t, std::size_t, std::size_t) override {
    return {};
  }

 private:
  std::shared_ptr<const CellSet> set_;
};

Source CellSet::open() {
  return source_of(
      std::make_unique<HeldLister>(std::static_pointer_cast<CellSet>(shared_from_this())));
}

}  // namespace

Census census_of(const HeldCells& cells, const std::string& what) {
  Census census{{Held(HeldCells()).index()}};
  for (std::int64_t number = 0; number < std::ssize(cells.blocks); ++number) {
    const std::string name = fmt::format("block {} of {}", number, what);
    const BlockReader block(cells.blocks[number], name);
    census.add(cells.blocks[number], block.cell_count() == 0, name);
    if (block.cell_count() == 0) continue;
    MeshChecksums sums =
        cells.mesh_version ? MeshChecksums{*cells.mesh_version} : block.checksums();
    if (!cells.deforms) sums.faces = mix_hash(sums.faces, sums.points);
    census.numbers.insert(census.numbers.end(),
                          {number, block.cell_count(), static_cast<std::int64_t>(sums.faces),
                           static_cast<std::int64_t>(sums.points)});
  }
  return census;
}

std::shared_ptr<Set> cell_set(Communicator& ranks, std::string path, const Roll& roll) {
  auto set = std::make_shared<CellSet>(ranks, std::move(path));
  std::ignore = set->adapt(roll);
  return set;
}

}  // namespace weft::held
