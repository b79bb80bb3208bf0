#include "data/vicinity.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "comm/routing.h"
#include "core/bytes.h"
#include "core/parallel.h"
#include "data/contacts.h"

namespace weft {
namespace {

/// Coordinates below this are taken for zero.
constexpr float noise = 0x1p-40F;

void keep_each_once(std::vector<int>& ranks) {
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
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
  const Vec3 margin{2 * noise, 2 * noise, 2 * noise};
  std::vector<Bounds> wider;
  for (const Bounds& box : parts) wider.push_back({box.low - margin, box.high + margin});
  const std::vector<Contact> contacts = find_contacts(ranks, wider);
  std::vector<int> others(contacts.size());
  std::ranges::transform(contacts, others.begin(), &Contact::rank);
  give_slots(std::move(others));
  for (const auto& [own, rank, box] : contacts) near_[own].push_back({box, slot_of(rank)});
}

Vicinity Vicinity::of_addressees(Communicator& ranks, std::vector<int> addressees) {
  keep_each_once(addressees);
  std::vector<Notice<char>> greetings;
  greetings.reserve(addressees.size());
  for (const int rank : addressees) greetings.push_back({rank});
  for (const Notice<char>& greeting : route(ranks, std::move(greetings)))
    addressees.push_back(greeting.from);
  Vicinity vicinity(ranks);
  vicinity.give_slots(std::move(addressees));
  return vicinity;
}

void Vicinity::give_slots(std::vector<int> others) {
  neighbours_ = std::move(others);
  neighbours_.push_back(ranks_.rank());
  keep_each_once(neighbours_);
  own_slot_ = slot_of(ranks_.rank());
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
