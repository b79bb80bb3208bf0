#pragma once

// How ranks find what they have in common. Messages go only between ranks whose boxes touch.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/geometry.h"
#include "weft/communicator.h"

namespace weft {

/// This rank and those that touch it. Each has a slot; they ascend with the ranks.
class Vicinity {
 public:
  /// Collective. Takes a box around each of this rank's parts.
  Vicinity(Communicator& ranks, std::span<const Bounds> parts);
  /// Collective. In place of those that touch it: the ranks that it names, or that name it.
  [[nodiscard]] static Vicinity of_addressees(Communicator& ranks, std::vector<int> addressees);

  [[nodiscard]] std::size_t slots() const { return neighbours_.size(); }
  [[nodiscard]] std::size_t own_slot() const { return own_slot_; }
  [[nodiscard]] int rank_of(std::size_t slot) const { return neighbours_[slot]; }
  /// slots() for a rank that is not among them.
  [[nodiscard]] std::size_t slot_of(int rank) const;

  /// Calls `use(slot)` once for each rank with a box around `position`, that of `part` aside.
  template <class Use>
  void for_each_near(std::size_t part, const Vec3f& position, const Use& use) const {
    std::size_t last = slots();
    for (const auto& [box, slot] : near_[part])
      if (slot != last && position.x >= box.low.x && position.x <= box.high.x &&
          position.y >= box.low.y && position.y <= box.high.y && position.z >= box.low.z &&
          position.z <= box.high.z)
        use(last = slot);
  }

  /// Collective. Gives each slot's rank its list, and returns theirs.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> trade(std::vector<std::vector<T>> mine) const {
    return trade(ranks_, std::move(mine));
  }
  /// The same through another communicator of the same ranks.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> trade(Communicator& ranks,
                                                  std::vector<std::vector<T>> mine) const {
    std::vector<std::vector<T>> theirs(slots());
    trade_bytes(
        ranks, [&](std::size_t slot) { return std::as_bytes(std::span(mine[slot])); },
        [&](std::size_t slot, std::size_t bytes) {
          theirs[slot].resize(bytes / sizeof(T));
          return std::as_writable_bytes(std::span(theirs[slot]));
        });
    theirs[own_slot()] = std::move(mine[own_slot()]);
    return theirs;
  }

 private:
  struct Near {
    Bounds box;
    std::size_t slot;
  };

  explicit Vicinity(Communicator& ranks) : ranks_(ranks) {}
  void give_slots(std::vector<int> others);
  void trade_bytes(Communicator& ranks,
                   const std::function<std::span<const std::byte>(std::size_t)>& mine,
                   const std::function<std::span<std::byte>(std::size_t, std::size_t)>& room) const;

  Communicator& ranks_;
  std::vector<int> neighbours_;
  std::size_t own_slot_ = 0;
  std::vector<std::vector<Near>> near_;  // for each of this rank's parts, by slot
};

/// Finds the items, of different parts, that have equal keys and lie in one place.
class Matching {
 public:
  struct Mark {
    std::uint64_t key;
    std::uint32_t item;
  };

  explicit Matching(const Vicinity& vicinity) : vicinity_(vicinity), marks_(vicinity.slots()) {}

  /// An item may have several keys. Items of equal key must give equal positions.
  void add(std::size_t part, const Vec3f& position, std::uint64_t key, std::uint32_t item) {
    vicinity_.for_each_near(part, position, [&](std::size_t slot) {
      marks_[slot].push_back({key, item});
    });
  }

  /// Collective. Drops the marks that have no match. All that follows needs this first.
  void match();

  /// The marks that have a match on the rank of `slot`.
  [[nodiscard]] std::span<const Mark> marks(std::size_t slot) const { return marks_[slot]; }

  /// Collective. Calls `use(item, least)` for each mark and each rank on which it has matches, with
  /// the least `value_of` those. On its own rank, the item itself is among them.
  void compare(const std::function<std::uint64_t(std::uint32_t)>& value_of,
               const std::function<void(std::uint32_t, std::uint64_t)>& use) const;

 private:
  const Vicinity& vicinity_;
  std::vector<std::vector<Mark>> marks_;
};

/// A key made of another and a number.
[[nodiscard]] inline std::uint64_t key_of(std::uint64_t key, std::uint64_t number) {
  const auto scramble = [](std::uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
  };
  return scramble(scramble(key + 0x9e3779b97f4a7c15) + number);
}

/// For positions of a size near 1. A coordinate that is zero but for rounding counts as zero.
[[nodiscard]] std::uint64_t key_of(const Vec3f& position);

}  // namespace weft
