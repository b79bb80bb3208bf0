#include "data/vicinity.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "core/bytes.h"
#include "core/parallel.h"
#include "data/statistics.h"

namespace weft {
namespace {

/// Coordinates below this are taken for zero.
constexpr float noise = 0x1p-40F;

/// All ranks' boxes, a little wider. `first` has the number of each rank's first one.
std::vector<Bounds> all_boxes(Communicator& ranks, std::span<const Bounds> mine,
                              std::span<const std::size_t> first) {
  std::vector<Bounds> boxes(first.back());
  const Vec3 margin{noise, noise, noise};
  std::ranges::transform(mine, boxes.data() + first[ranks.rank()], [&](const Bounds& box) {
    return Bounds{box.low - margin * 2, box.high + margin * 2};
  });
  unite(ranks, boxes);
  return boxes;
}

bool touch(const Bounds& a, const Bounds& b) {
  for (int axis = 0; axis < 3; ++axis)
    if (a.low[axis] > b.high[axis] || b.low[axis] > a.high[axis]) return false;
  return true;
}

/// Calls `use` with each run of equal keys.
template <class Use>
void for_each_key(std::span<const Matching::Mark> marks, const Use& use) {
  for (std::size_t begin = 0, end = 0; begin < marks.size(); begin = end) {
    while (end < marks.size() && marks[end].key == marks[begin].key) ++end;
    use(marks.subspan(begin, end - begin));
  }
}

}  // namespace

Vicinity::Vicinity(Communicator& ranks, std::span<const Bounds> parts)
    : ranks_(ranks), near_(parts.size()) {
  std::vector<std::size_t> first = ranks.all_gather(parts.size());
  first.push_back(0);
  std::exclusive_scan(first.begin(), first.end(), first.begin(), std::size_t{0});
  const std::vector<Bounds> boxes = all_boxes(ranks, parts, first);
  for (int rank = 0; rank < ranks.size(); ++rank) {
    bool is_near = rank == ranks.rank();
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const std::size_t mine = first[ranks.rank()] + part;
      for (std::size_t other = first[rank]; other < first[rank + 1]; ++other) {
        if (other == mine || !touch(boxes[mine], boxes[other])) continue;
        near_[part].push_back({boxes[other], neighbours_.size()});
        is_near = true;
      }
    }
    if (is_near) neighbours_.push_back(rank);
  }
  own_slot_ = slot_of(ranks.rank());
}

std::size_t Vicinity::slot_of(int rank) const {
  const auto found = std::ranges::lower_bound(neighbours_, rank);
  return found != neighbours_.end() && *found == rank ? found - neighbours_.begin() : slots();
}

void Vicinity::trade_bytes(
    Communicator& ranks, const std::function<std::span<const std::byte>(std::size_t)>& mine,
    const std::function<std::span<std::byte>(std::size_t, std::size_t)>& room) const {
  const auto exchange = [&](const auto& out, const auto& in) {
    std::vector<Communicator::Send> sends;
    std::vector<Communicator::Receive> receives;
    for (std::size_t slot = 0; slot < slots(); ++slot) {
      if (neighbours_[slot] == ranks.rank()) continue;
      if (const auto bytes = out(slot); !bytes.empty()) sends.push_back({neighbours_[slot], bytes});
      if (const auto bytes = in(slot); !bytes.empty())
        receives.push_back({neighbours_[slot], bytes});
    }
    ranks.check_in();
    ranks.exchange(sends, receives);
  };
  std::vector<std::uint64_t> told(slots()), heard(slots());
  exchange(
      [&](std::size_t slot) {
        told[slot] = mine(slot).size();
        return bytes_of(std::as_const(told[slot]));
      },
      [&](std::size_t slot) { return bytes_of(heard[slot]); });
  exchange(mine, [&](std::size_t slot) { return room(slot, heard[slot]); });
}

void Matching::match() {
  std::vector<std::vector<std::uint64_t>> keys(marks_.size());
  const std::size_t own = vicinity_.own_slot();
  parallel_for(std::ssize(marks_), 1, [&](std::size_t slot, std::size_t end) {
    for (; slot < end; ++slot) {
      std::ranges::sort(marks_[slot], {}, &Mark::key);
      for_each_key(marks_[slot], [&](std::span<const Mark> equal) {
        if (slot != own || equal.size() > 1) keys[slot].push_back(equal[0].key);
      });
    }
  });
  keys = vicinity_.trade(std::move(keys));
  for (std::size_t slot = 0; slot < marks_.size(); ++slot) {
    std::vector<Mark> matched;
    auto theirs = keys[slot].begin();
    for (const Mark& mark : marks_[slot]) {
      while (theirs != keys[slot].end() && *theirs < mark.key) ++theirs;
      if (theirs != keys[slot].end() && *theirs == mark.key) matched.push_back(mark);
    }
    marks_[slot] = std::move(matched);
  }
}

void Matching::compare(const std::function<std::uint64_t(std::uint32_t)>& value_of,
                       const std::function<void(std::uint32_t, std::uint64_t)>& use) const {
  // Both sides now have the same keys in the same order, so the values travel alone.
  std::vector<std::vector<std::uint64_t>> values(marks_.size());
  for (std::size_t slot = 0; slot < marks_.size(); ++slot)
    for_each_key(marks_[slot], [&](std::span<const Mark> equal) {
      std::uint64_t& least = values[slot].emplace_back(UINT64_MAX);
      for (const Mark& mark : equal) least = std::min(least, value_of(mark.item));
    });
  values = vicinity_.trade(std::move(values));
  for (std::size_t slot = 0; slot < marks_.size(); ++slot) {
    auto least = values[slot].begin();
    for_each_key(marks_[slot], [&](std::span<const Mark> equal) {
      for (const Mark& mark : equal) use(mark.item, *least);
      ++least;
    });
  }
}

std::uint64_t key_of(const Vec3f& position) {
  const auto bits = [](float at) -> std::uint64_t {
    return std::abs(at) < noise ? 0 : std::bit_cast<std::uint32_t>(at);
  };
  return key_of(bits(position.x) << 32 | bits(position.y), bits(position.z));
}

}  // namespace weft
