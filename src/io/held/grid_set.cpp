// A regular grid in blocks. Each rank draws the k-d box that is nearest to what it holds, and gets
// what it lacks of that box, usually a thin shell, from the ranks that have it.

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "comm/routing.h"
#include "core/error.h"
#include "data/partition.h"
#include "io/held/array_view.h"
#include "io/held/grid_parts.h"
#include "io/held/set.h"

namespace weft::held {
namespace {

/// For each rank, a box around its cells.
std::vector<Box> cells_held(const Roll& roll, const Grid& grid) {
  std::vector<Box> boxes(roll.numbers.size());
  for (const Association association : {Association::point, Association::cell})
    for (auto [rank, block, box] : parts_of(roll, association)) {
      Box& all = boxes[rank];
      const bool is_first = all.empty();
      for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t low = std::min(box.low[axis], grid.cell_box().high[axis] - 1);
        const std::int64_t high =
            std::max(box.high[axis] - (association == Association::point), low + 1);
        all.low[axis] = is_first ? low : std::min(all.low[axis], low);
        all.high[axis] = is_first ? high : std::max(all.high[axis], high);
      }
    }
  return boxes;
}

/// Kernels may read a little past the end of their values, which must not reach another page.
bool has_slack(const std::byte* values, std::size_t bytes) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return (reinterpret_cast<std::uintptr_t>(values) + bytes - 1) % page + buffer_padding < page;
}

class GridSet final : public Set {
 public:
  GridSet(Communicator& ranks, std::string path, const Roll& roll)
      : Set(ranks, std::move(path)),
        header_{"in situ", grid_of(roll.whole), roll.fields},
        parts_{parts_of(roll, Association::point), parts_of(roll, Association::cell)},
        values_(roll.fields.size()) {
    header_.has_separate_planes = true;
    header_.partition =
        std::make_shared<Partition>(header_.grid.cell_box(), cells_held(roll, header_.grid));
    for (const Association association : {Association::point, Association::cell})
      has_gaps_[static_cast<int>(association)] = !covers(parts(association), stored(association));
    ranks.reduce(has_gaps_, Communicator::Reduction::max);
    // Only floating-point numbers can say that a value is missing.
    for (FieldInfo& field : header_.fields)
      if (has_gaps(field.association) && field.type < ValueType::float32)
        field.type = size_of(field.type) < 4 ? ValueType::float32 : ValueType::float64;
  }

  Source open() override;

  void take(std::shared_ptr<const Held> lent, std::vector<double> times, bool in_place) override {
    give_back();
    header_.times = times;
    in_place_ = in_place;
    Set::take(std::move(lent), std::move(times), in_place);
  }

  void give_back() override {
    Set::give_back();
    for (Values& values : values_) values = {};
  }

  void bring(const std::function<bool(const std::string&)>& wanted) override {
    for (std::size_t field = 0; field < values_.size(); ++field) {
      const FieldInfo& info = header_.fields[field];
      if (!values_[field].reaches.empty() || !wanted(info.name)) continue;
      trade(field, stored(info.association));
    }
  }

  [[nodiscard]] const VolumeHeader& header() const { return header_; }

  void fetch(std::size_t field, const Box& box) {
    const Box lacking = reach_of(field, box) ? Box{} : box;
    if (ranks_.reduce(!lacking.empty(), Communicator::Reduction::max) > 0) trade(field, lacking);
  }

  // Where blocks overlap, all ranks take the same one's values, so that no seam can show.
  void read(std::size_t field, const Box& box, std::span<std::byte> out) const {
    const FieldInfo& info = header_.fields[field];
    const Reach* reach = reach_of(field, box);
    if (!reach) fail("'{}' of {} is needed on a rank that does not hold it", info.name, path_);
    if (has_gaps(info.association)) memory::fill(false, out.data(), 0xff, out.size());  // NaN
    const std::byte* letter = reach->letters.data();
    for (const GridPart* part : reach->parts) {
      const Box common = part->box.within(box), sent = part->box.within(reach->box);
      if (part->rank == ranks_.rank()) {
        copy_own(field, *part, common, out.data(), box);
        continue;
      }
      const Index3 back = Index3{0, 0, 0} - sent.low;
      ArrayView({letter, static_cast<Scalar>(info.type), info.components}, sent.size())
          .copy(shifted(common, back), out.data(), shifted(box, back));
      letter += sent.count() * info.bytes_per_element();
    }
  }

  [[nodiscard]] const std::byte* lend(std::size_t field, const Box& box) const {
    const Reach* reach = reach_of(field, box);
    if (!in_place_ || !reach || reach->parts.size() != 1) return nullptr;
    const GridPart& part = *reach->parts[0];
    if (part.rank != ranks_.rank() || part.box != box) return nullptr;
    const ArrayView& view = values_[field].views.at(part.block);
    const std::byte* values = view.whole().size() == box.size() ? view.dense() : nullptr;
    const std::size_t bytes = box.count() * header_.fields[field].bytes_per_element();
    return values && has_slack(values, bytes) ? values : nullptr;
  }

 private:
  /// A box that this rank can read.
  struct Reach {
    Box box;
    std::vector<const GridPart*> parts;  ///< That touch it.
    Buffer<std::byte> letters;           ///< The values of the other ranks' parts, in order.
  };
  struct Search {
    Box box;
    Association association;
    std::vector<const GridPart*> parts;
  };
  static constexpr std::size_t most_searches = 16;
  struct Values {
    std::map<std::size_t, ArrayView> views;  ///< By block.
    std::vector<Reach> reaches;
  };

  [[nodiscard]] const std::vector<GridPart>& parts(Association association) const {
    return parts_[static_cast<int>(association)];
  }
  [[nodiscard]] bool has_gaps(Association association) const {
    return has_gaps_[static_cast<int>(association)] > 0;
  }
  [[nodiscard]] Box stored(Association association) const {
    return Brick{header_.grid, header_.partition->cells_of(ranks_.rank())}.stored(association);
  }

  [[nodiscard]] const Reach* reach_of(std::size_t field, const Box& box) const {
    for (const Reach& reach : values_[field].reaches)
      if (box.within(reach.box) == box) return &reach;
    return nullptr;
  }

  void view(std::size_t field, std::size_t number) {
    if (values_[field].views.contains(number)) return;
    const GridBlock& block = lent<HeldGrid>().blocks[number];
    const HeldField& held = block.fields[field];
    const Index3 points = index_of(block.points);
    ArrayView array(held.values, held.on_cells ? cells_between(points) : points);
    const ValueType type = header_.fields[field].type;
    values_[field].views.emplace(
        number, type == type_of(held.values) ? std::move(array) : array.converted(type));
  }

  void copy_own(std::size_t field, const GridPart& part, const Box& box, std::byte* out,
                const Box& layout) const {
    const Index3 back = Index3{0, 0, 0} - index_of(lent<HeldGrid>().blocks[part.block].first);
    values_[field].views.at(part.block).copy(shifted(box, back), out, shifted(layout, back));
  }

  /// The same few boxes are wanted at every step, which need not go through all ranks' parts.
  const std::vector<const GridPart*>& parts_touching(const Box& box, Association association) {
    for (const Search& search : searches_)
      if (search.box == box && search.association == association) return search.parts;
    if (searches_.size() == most_searches) searches_.clear();
    Search& search = searches_.emplace_back(Search{box, association});
    for (const GridPart& part : parts(association))
      if (!part.box.within(box).empty()) search.parts.push_back(&part);
    return search.parts;
  }

  /// Lets each rank read its box. There is at most one message of values between two ranks.
  /// Collective.
  void trade(std::size_t field, const Box& wanted) {
    const FieldInfo& info = header_.fields[field];
    const std::size_t element = info.bytes_per_element();
    const int me = ranks_.rank();
    const std::vector<GridPart>& all = parts(info.association);
    const std::span mine(std::ranges::lower_bound(all, me, {}, &GridPart::rank),
                         std::ranges::upper_bound(all, me, {}, &GridPart::rank));
    for (const GridPart& part : mine) view(field, part.block);
    Reach reach{wanted, parts_touching(wanted, info.association)};
    std::map<int, std::size_t> bytes_from;
    std::size_t total = 0;
    for (const GridPart* part : reach.parts) {
      const std::size_t bytes = part->box.within(wanted).count() * element;
      if (part->rank != me) bytes_from[part->rank] += bytes, total += bytes;
    }
    std::vector<Notice<Box>> requests;
    requests.reserve(bytes_from.size());
    for (const auto& [rank, bytes] : bytes_from) requests.push_back({.to = rank, .body = wanted});
    reach.letters = Buffer<std::byte>(total);
    std::vector<Communicator::Receive> receives;
    receives.reserve(bytes_from.size());
    for (std::size_t at = 0; const auto& [rank, bytes] : bytes_from)
      receives.push_back(
          {rank, reach.letters.span().subspan(std::exchange(at, at + bytes), bytes)});

    std::vector<Buffer<std::byte>> letters;
    std::vector<Communicator::Send> sends;
    for (const Notice<Box>& request : route(ranks_, std::move(requests))) {
      std::size_t bytes = 0;
      for (const GridPart& part : mine) bytes += part.box.within(request.body).count() * element;
      std::byte* out = letters.emplace_back(bytes).data();
      sends.push_back({request.from, {out, bytes}});
      for (const GridPart& part : mine) {
        const Box box = part.box.within(request.body);
        copy_own(field, part, box, out, box);
        out += box.count() * element;
      }
    }
    ranks_.check_in();
    ranks_.exchange(sends, receives);
    values_[field].reaches.push_back(std::move(reach));
  }

  VolumeHeader header_;
  std::array<std::vector<GridPart>, 2> parts_;  // by association, as the next
  std::array<double, 2> has_gaps_{};
  std::vector<Values> values_;  // by field
  std::vector<Search> searches_;
  bool in_place_ = false;
};

class HeldVolume final : public VolumeSource {
 public:
  explicit HeldVolume(std::shared_ptr<GridSet> set) : set_(std::move(set)) {}

  [[nodiscard]] const VolumeHeader& header() const override { return set_->header(); }
  void read(std::size_t field, std::size_t, const Box& box, std::span<std::byte> out,
            const Progress&) override {
    set_->read(field, box, out);
  }
  const std::byte* lend(std::size_t field, const Box& box) override {
    return set_->lend(field, box);
  }
  void fetch(std::size_t field, const Box& box) override { set_->fetch(field, box); }

 private:
  std::shared_ptr<GridSet> set_;
};

Source GridSet::open() {
  return std::make_unique<HeldVolume>(std::static_pointer_cast<GridSet>(shared_from_this()));
}

}  // namespace

std::shared_ptr<Set> grid_set(Communicator& ranks, std::string path, const Roll& roll) {
  return std::make_shared<GridSet>(ranks, std::move(path), roll);
}

}  // namespace weft::held
