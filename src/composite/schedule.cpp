#include "composite/schedule.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/error.h"
#include "core/names.h"
#include "weft/compositor.h"

namespace weft::composite {
namespace {

constexpr auto send = Transfer::Direction::send;
constexpr auto receive = Transfer::Direction::receive;
constexpr Region everything{0, Region::whole};

Region piece(int index, int pieces) {
  return {Region::whole * index / pieces, Region::whole * (index + 1) / pieces};
}

int piece_at(std::int64_t at, int pieces) {
  return static_cast<int>(((at + 1) * pieces - 1) / Region::whole);
}

/// Calls `visit(index, overlap)` for each of `pieces` equal pieces that overlaps `region`.
template <class Visit>
void for_overlaps(Region region, int pieces, const Visit& visit) {
  for (auto i = static_cast<int>(region.begin * pieces / Region::whole); i < pieces; ++i) {
    const Region other = piece(i, pieces);
    if (other.begin >= region.end) return;
    const Region overlap{std::max(other.begin, region.begin), std::min(other.end, region.end)};
    if (!overlap.empty()) visit(i, overlap);
  }
}

// Swaps. A group is composited when each member holds one equal piece of all the group's layers.
// A round makes such a group out of composited subgroups, and the members of the family differ
// only in how many subgroups they take.

using FanIn = int (*)(int members);

class Group {
 public:
  Group(Layers members, FanIn fan_in)
      : members_(members), fan_in_(fan_in), parts_(size() > 1 ? fan_in(size()) : 1) {}

  [[nodiscard]] int piece_of(int member) const {
    if (size() == 1) return 0;
    const int index = part_of(member);
    return part(index).piece_of(member) * parts_ + index;
  }
  [[nodiscard]] int owner_of(int index) const {
    return size() == 1 ? members_.begin : part(index % parts_).owner_of(index / parts_);
  }

  /// Appends the rounds from `first_round` on, and returns the number of the next.
  int plan(int me, int first_round, Schedule& schedule) const {
    if (size() == 1) return first_round;
    const int home = part_of(me);
    const Group mine = part(home);
    const int round = mine.plan(me, first_round, schedule);

    for_overlaps(piece(mine.piece_of(me), mine.size()), size(), [&](int index, Region region) {
      const int peer = owner_of(index);
      if (peer != me) schedule.push_back({round, send, peer, region, mine.members_, {}});
    });
    const auto take = [&](const Group& from, Layers onto) {
      for_overlaps(piece(piece_of(me), size()), from.size(), [&](int index, Region region) {
        const int peer = from.owner_of(index);
        if (peer != me) schedule.push_back({round, receive, peer, region, from.members_, onto});
      });
    };
    take(mine, {});
    for (int i = home - 1; i >= 0; --i) take(part(i), {start_of(i + 1), mine.members_.end});
    for (int i = home + 1; i < parts_; ++i) take(part(i), {members_.begin, start_of(i)});
    return round + 1;
  }

 private:
  [[nodiscard]] int size() const { return members_.count(); }
  // The larger subgroups come first, so that dealing pieces in turn gives each member one.
  [[nodiscard]] int start_of(int index) const {
    return members_.begin + size() / parts_ * index + std::min(index, size() % parts_);
  }
  [[nodiscard]] Group part(int index) const {
    return {{start_of(index), start_of(index + 1)}, fan_in_};
  }
  [[nodiscard]] int part_of(int member) const {
    const int offset = member - members_.begin;
    const int small = size() / parts_;
    return std::max(offset / (small + 1), (offset - size() % parts_) / small);
  }

  Layers members_;
  FanIn fan_in_;
  int parts_;
};

int all_at_once(int members) { return members; }
int two(int /*members*/) { return 2; }

/// Three where halves would differ in their number of rounds.
int two_or_three(int members) { return std::has_single_bit(members + 1U) ? 3 : 2; }

constexpr int largest_radix = 8;

/// The largest factor up to `largest_radix`, or else the smallest above it.
int radix(int members) {
  for (int factor = largest_radix; factor > 1; --factor)
    if (members % factor == 0) return factor;
  int factor = largest_radix;
  while (members % factor != 0) ++factor;
  return factor;
}

/// A large prime factor turns a round of radix-k into a direct send.
bool has_small_factors(int count) {
  for (int factor = 2; factor <= largest_radix; ++factor)
    while (count % factor == 0) count /= factor;
  return count == 1;
}
bool are_few(int count) { return count <= 4 * largest_radix; }
template <bool answer>
bool always(int /*count*/) {
  return answer;
}

template <FanIn fan_in>
constexpr Algorithm swap(std::string_view name, bool (*is_short)(int)) {
  return {name,
          [](int count, int me, Schedule& schedule) {
            Group({0, count}, fan_in).plan(me, 0, schedule);
          },
          [](int count, int me) {
            return piece(Group({0, count}, fan_in).piece_of(me), count);
          },
          [](int count, std::int64_t at) {
            return Group({0, count}, fan_in).owner_of(piece_at(at, count));
          },
          is_short};
}

/// Binary swap wants a power of two, so the foremost participants first fold into pairs.
struct Folding {
  int swappers;
  int pairs;

  explicit Folding(int count)
      : swappers(static_cast<int>(std::bit_floor<unsigned>(count))), pairs(count - swappers) {}
  [[nodiscard]] Group group() const { return {{0, swappers}, two}; }
  [[nodiscard]] int swapper_of(int participant) const {
    return std::max(participant / 2, participant - pairs);
  }
  [[nodiscard]] int first_of(int swapper) const { return swapper + std::min(swapper, pairs); }
  [[nodiscard]] bool folds_away(int participant) const {
    return first_of(swapper_of(participant)) != participant;
  }
};

void plan_binary_swap(int count, int me, Schedule& schedule) {
  const Folding folding(count);
  if (folding.folds_away(me))
    return schedule.push_back({0, send, me - 1, everything, {me, me + 1}, {}});
  if (me < 2 * folding.pairs)
    schedule.push_back({0, receive, me + 1, everything, {me + 1, me + 2}, {me, me + 1}});

  const std::size_t first_swap = schedule.size();
  folding.group().plan(folding.swapper_of(me), folding.pairs > 0 ? 1 : 0, schedule);
  for (Transfer& transfer : std::span(schedule).subspan(first_swap))
    for (int* number : {&transfer.peer, &transfer.layers.begin, &transfer.layers.end,
                        &transfer.onto.begin, &transfer.onto.end})
      *number = folding.first_of(*number);
}

Region binary_swap_result(int count, int me) {
  const Folding folding(count);
  if (folding.folds_away(me)) return {};
  return piece(folding.group().piece_of(folding.swapper_of(me)), folding.swappers);
}

int binary_swap_holder(int count, std::int64_t at) {
  const Folding folding(count);
  return folding.first_of(folding.group().owner_of(piece_at(at, folding.swappers)));
}

void plan_serial(int count, int me, Schedule& schedule) {
  if (me > 0) return schedule.push_back({me - 1, send, 0, everything, {me, me + 1}, {}});
  for (int peer = 1; peer < count; ++peer)
    schedule.push_back({peer - 1, receive, peer, everything, {peer, peer + 1}, {0, peer}});
}

void plan_binary_tree(int count, int me, Schedule& schedule) {
  for (int round = 0, reach = 1; reach < count; ++round, reach *= 2) {
    const Layers held{me, std::min(me + reach, count)};
    if ((me & reach) != 0)
      return schedule.push_back({round, send, me - reach, everything, held, {}});
    const Layers behind{held.end, std::min(held.end + reach, count)};
    if (behind.count() > 0)
      schedule.push_back({round, receive, held.end, everything, behind, held});
  }
}

Region all_on_the_first(int /*count*/, int me) { return me == 0 ? everything : Region{}; }
int the_first(int /*count*/, std::int64_t /*at*/) { return 0; }

/// Piece `i` flows from neighbour to neighbour towards participant `i`, from both ends of the
/// line, the farthest pieces first. A ring would put the last layer in front of the first.
void plan_pipeline(int count, int me, Schedule& schedule) {
  const int last = count - 1;
  for (int round = 0; round < last; ++round) {
    const int backward = last - round + me;
    const int forward = round - last + me;
    if (backward <= last)
      schedule.push_back({round, send, me + 1, piece(backward, count), {0, me + 1}, {}});
    if (forward >= 0)
      schedule.push_back({round, send, me - 1, piece(forward, count), {me, count}, {}});
    if (me > 0 && backward - 1 <= last)
      schedule.push_back(
          {round, receive, me - 1, piece(backward - 1, count), {0, me}, {me, me + 1}});
    const Layers held{forward + 1 == me ? 0 : me, me + 1};
    if (me < last && forward + 1 >= 0)
      schedule.push_back(
          {round, receive, me + 1, piece(forward + 1, count), {me + 1, count}, held});
  }
}

Region own_piece(int count, int me) { return piece(me, count); }
int piece_holder(int count, std::int64_t at) { return piece_at(at, count); }

constexpr std::array known{
    Algorithm{"serial", plan_serial, all_on_the_first, the_first, always<false>},
    swap<all_at_once>("direct-send", are_few),
    Algorithm{"binary-tree", plan_binary_tree, all_on_the_first, the_first, always<true>},
    Algorithm{"binary-swap", plan_binary_swap, binary_swap_result, binary_swap_holder,
              always<true>},
    swap<two_or_three>("2-3-swap", always<true>),
    swap<radix>("radix-k", has_small_factors),
    Algorithm{"pipeline", plan_pipeline, own_piece, piece_holder, always<false>}};

}  // namespace

std::span<const Algorithm> algorithms() { return known; }

const Algorithm* algorithm_named(std::string_view name) {
  if (name == "auto") return nullptr;
  const auto found = std::ranges::find(known, name, &Algorithm::name);
  if (found == known.end())
    fail_usage("there is no compositing schedule '{}'{}", name, suggest(name, compositor_names()));
  return &*found;
}

}  // namespace weft::composite

std::vector<std::string> weft::compositor_names() {
  std::vector<std::string> names{"auto"};
  for (const auto& algorithm : composite::algorithms()) names.emplace_back(algorithm.name);
  return names;
}
