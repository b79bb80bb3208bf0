// A sparse lattice in blocks. It is one piece, and a rank's share is whatever sites it holds.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "io/held/array_view.h"
#include "io/held/set.h"
#include "io/mesh/arrays.h"
#include "io/mesh/distinct.h"
#include "io/site_piece.h"

namespace weft::held {
namespace {

const HeldArray& ghosts_of(const SiteBlock& block) {
  return block.ghost_points.absent() ? block.ghost_cells : block.ghost_points;
}

class SiteSet final : public Set {
 public:
  using Set::Set;

  Source open() override;

  bool adapt(const Roll& roll) override {
    header_ = {.format = "in situ", .fields = roll.fields, .pieces = {{.knows_seams = true}}};
    for (FieldInfo& field : header_.fields) field.association = Association::cell;
    Affine& centres = header_.lattice.emplace();
    centres.origin = to_vec(roll.whole.origin);
    for (int axis = 0; axis < 3; ++axis) centres.axes[axis][axis] = roll.whole.spacing[axis];
    std::uint64_t version = 0;
    for (const Triple& triple : {roll.whole.origin, roll.whole.spacing})
      for (const double number : triple)
        version = mix_hash(version + 1, std::bit_cast<std::uint64_t>(number));
    for (const auto& numbers : roll.numbers) {
      version = mix_hash(version + 1, numbers.size());
      for (const std::int64_t number : numbers) version = mix_hash(version + 1, number);
    }
    header_.faces_version = header_.points_version = version;
    has_sites_ = !roll.numbers[ranks_.rank()].empty();
    return true;
  }

  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const CellHeader& header() const { return header_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Those that are not empty.
  [[nodiscard]] std::vector<const SiteBlock*> blocks() const {
    std::vector<const SiteBlock*> all;
    if (!has_sites_) return all;
    for (const SiteBlock& block : lent<HeldSites>().blocks)
      if (block.count > 0) all.push_back(&block);
    return all;
  }

 private:
  CellHeader header_;
  bool has_sites_ = false;
};

class HeldSitePiece final : public SitePiece {
 public:
  explicit HeldSitePiece(const SiteSet& set) : set_(set) {}

  Sites read_sites() override {
    std::vector<SiteIndex> indices;
    std::vector<std::uint32_t> kept;
    std::size_t listed = 0;
    for (const SiteBlock* block : set_.blocks()) {
      const ArrayView sites(block->sites, block->count);
      const auto numbers = sites.numbers<std::int64_t>(sites.whole());
      const HeldArray& flags = ghosts_of(*block);
      const auto ghosts = flags.absent() ? Buffer<std::uint8_t>()
                                         : ArrayView(flags, block->count).flags(sites.whole(), 1);
      for (std::int64_t site = 0; site < block->count; ++site, ++listed) {
        if (!ghosts.empty() && ghosts[site]) continue;
        const Index3 at{numbers[3 * site], numbers[3 * site + 1], numbers[3 * site + 2]};
        if (std::min({at.x, at.y, at.z}) < 0 || std::max({at.x, at.y, at.z}) > INT32_MAX)
          fail_usage("{} has a site at {}, {}, {}\n  Sites count from 0.", set_.path(), at.x, at.y,
                     at.z);
        indices.push_back(vector_cast<std::int32_t>(at));
        kept.push_back(static_cast<std::uint32_t>(listed));
      }
    }
    if (kept.size() < listed) kept_ = std::move(kept);
    return {to_buffer(indices)};
  }

  CellValues read_field(const FieldInfo& info, std::size_t /*time*/) override {
    const std::vector<FieldInfo>& fields = set_.header().fields;
    const std::size_t number =
        std::ranges::find(fields, info.name, &FieldInfo::name) - fields.begin();
    if (number == fields.size()) return {{info}};
    Field all{fields[number], joined(number)};
    if (kept_) select_items(all, *kept_);
    return {std::move(all)};
  }

 private:
  [[nodiscard]] Buffer<std::byte> joined(std::size_t field) const {
    const std::vector<const SiteBlock*> blocks = set_.blocks();
    const auto view_of = [&](const SiteBlock* block) {
      return ArrayView(block->fields[field].values, block->count);
    };
    if (blocks.size() == 1)
      return view_of(blocks[0]).borrowed({{0, 0, 0}, {blocks[0]->count, 1, 1}}).values;
    const std::size_t element = set_.header().fields[field].bytes_per_element();
    std::size_t count = 0;
    for (const SiteBlock* block : blocks) count += block->count;
    Buffer<std::byte> values(count * element);
    std::byte* next = values.data();
    for (const SiteBlock* block : blocks) {
      const ArrayView view = view_of(block);
      view.copy(view.whole(), next, view.whole());
      next += block->count * element;
    }
    return values;
  }

  const SiteSet& set_;
  std::optional<std::vector<std::uint32_t>> kept_;  // if there are ghosts, the other sites
};

class HeldSiteSource final : public CellSource {
 public:
  explicit HeldSiteSource(std::shared_ptr<const SiteSet> set) : set_(std::move(set)) {}

  [[nodiscard]] const std::vector<double>& times() const override { return set_->times(); }
  CellHeader header(std::size_t /*time*/) override { return set_->header(); }
  std::unique_ptr<CellPiece> open(const PieceShare& /*share*/, std::size_t /*time*/) override {
    return std::make_unique<HeldSitePiece>(*set_);
  }

 private:
  std::shared_ptr<const SiteSet> set_;
};

Source SiteSet::open() {
  return std::make_unique<HeldSiteSource>(std::static_pointer_cast<SiteSet>(shared_from_this()));
}

}  // namespace

Census census_of(const HeldSites& sites, const std::string& what) {
  Census census{
      {Held(HeldSites()).index(), {}, sites.origin, {sites.spacing, sites.spacing, sites.spacing}}};
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (!std::ranges::all_of(sites.origin, is_finite) || !std::isnormal(sites.spacing) ||
      sites.spacing < 0)
    fail_usage("{} needs a finite origin, and a finite spacing above 0", what);
  std::int64_t total = 0;
  for (std::size_t number = 0; number < sites.blocks.size(); ++number) {
    const SiteBlock& block = sites.blocks[number];
    const std::string name = fmt::format("block {} of {}", number, what);
    if (block.count < 0 || block.count > INT32_MAX - total)
      fail_usage("{} has {} sites, and a rank can have 0 to {} in all", name, block.count,
                 INT32_MAX);
    total += block.count;
    census.add(block, block.count == 0, name);
    if (block.count == 0) continue;
    check_array(block.sites, name + ": `sites`");
    if (block.sites.components != 3 || block.sites.type >= Scalar::float32)
      fail_usage("{}: `sites` must be three whole numbers each", name);
    const auto checksum = [&](const HeldArray& array) {
      return static_cast<std::int64_t>(array.absent() ? 0
                                       : sites.mesh_version
                                           ? *sites.mesh_version
                                           : ArrayView(array, block.count).checksum());
    };
    census.numbers.insert(census.numbers.end(),
                          {block.count, checksum(block.sites), checksum(ghosts_of(block))});
  }
  return census;
}

std::shared_ptr<Set> site_set(Communicator& ranks, std::string path, const Roll& roll) {
  auto set = std::make_shared<SiteSet>(ranks, std::move(path));
  std::ignore = set->adapt(roll);
  return set;
}

}  // namespace weft::held
