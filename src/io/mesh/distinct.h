#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/parallel.h"

namespace weft {

/// Items sorted into sets of equal ones, which are numbered in the order they first appear.
struct Distinct {
  Buffer<std::uint32_t> set_of_item;
  std::vector<std::uint32_t> first_of_set;
};

[[nodiscard]] inline std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32);
}

namespace detail {

struct HashedItem {
  std::uint32_t hash;
  std::uint32_t item;
};

/// Numbers the sets of up to `capacity` items by open addressing.
class SetTable {
 public:
  explicit SetTable(std::size_t capacity)
      : slots_(std::bit_ceil(capacity + capacity / 2 + 1)), mask_(slots_.size() - 1) {
    slots_.fill_bytes(0xFF);
  }
  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & mask_]); }

  template <class Equal>
  std::uint32_t set_of(HashedItem item, const Equal& equal) {
    for (std::size_t at = item.hash & mask_;; at = (at + 1) & mask_) {
      Slot& slot = slots_[at];
      if (slot.set == UINT32_MAX) {
        slot = {item.hash, static_cast<std::uint32_t>(firsts.size())};
        firsts.push_back(item);
        return slot.set;
      }
      if (slot.hash == item.hash && equal(firsts[slot.set].item, item.item)) return slot.set;
    }
  }

  std::vector<HashedItem> firsts;

 private:
  struct Slot {
    std::uint32_t hash;
    std::uint32_t set;
  };
  Buffer<Slot> slots_;
  std::size_t mask_;
};

}  // namespace detail

/// `hash(i)` and `equal(i, j)` take item numbers, which fit in 32 bits. Equal corners of a mesh
/// mostly lie close together, so threads first merge runs that fit in their cache; only what is
/// left goes through the one large table.
template <class Hash, class Equal>
[[nodiscard]] Distinct find_distinct(std::size_t count, const Hash& hash, const Equal& equal) {
  constexpr std::size_t run_size = 40'000;
  constexpr std::size_t prefetch_distance = 16;
  const auto runs = static_cast<std::int64_t>((count + run_size - 1) / run_size);
  Distinct result{Buffer<std::uint32_t>(count), {}};
  std::uint32_t* set_of = result.set_of_item.data();
  const auto end_of = [&](std::size_t run) { return std::min(count, (run + 1) * run_size); };

  std::vector<std::vector<detail::HashedItem>> survivors(runs);
  parallel_for(runs, 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t run = begin; run < end; ++run) {
      detail::SetTable table(end_of(run) - run * run_size);
      for (auto i = static_cast<std::uint32_t>(run * run_size); i < end_of(run); ++i)
        set_of[i] = table.set_of({static_cast<std::uint32_t>(hash(i)), i}, equal);
      survivors[run] = std::move(table.firsts);
    }
  });

  std::size_t total = 0;
  for (const auto& items : survivors) total += items.size();
  detail::SetTable table(total);
  table.firsts.reserve(total);
  std::vector<std::vector<std::uint32_t>> global_sets(runs);
  for (std::int64_t run = 0; run < runs; ++run) {
    const auto items = std::move(survivors[run]);
    global_sets[run].resize(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i + prefetch_distance < items.size()) table.prefetch(items[i + prefetch_distance].hash);
      global_sets[run][i] = table.set_of(items[i], equal);
    }
  }

  parallel_for(runs, 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t run = begin; run < end; ++run)
      for (std::size_t i = run * run_size; i < end_of(run); ++i)
        set_of[i] = global_sets[run][set_of[i]];
  });
  result.first_of_set.reserve(table.firsts.size());
  for (const auto& first : table.firsts) result.first_of_set.push_back(first.item);
  return result;
}

}  // namespace weft
