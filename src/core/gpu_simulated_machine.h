#pragma once

// The state of gpu_simulated.cpp: the cards, their memory, and what their streams have yet to do.

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>

#include "core/buffer.h"
#include "core/gpu_simulated_cards.h"

struct CUstream_st {
  struct Copy {
    void* to;
    const void* from;
    std::size_t bytes;
  };
  int gpu = 0;
  std::uint64_t given = 0;     ///< Kernels or copies so far.
  std::uint64_t finished = 0;  ///< As far as the host knows.
  std::deque<Copy> waiting;    ///< The last of those given.
  /// How much of other streams' work it comes after.
  std::map<const CUstream_st*, std::uint64_t> follows;
};

struct CUevent_st {
  int gpu = 0;
  CUstream_st* stream = nullptr;
  std::uint64_t given = 0;
};

namespace weft::gpu {

inline constexpr std::size_t address_space = std::size_t{1} << 40;
inline constexpr int any_gpu = -1;

/// The first start of a huge page from `address` on. Every visit changes the protection of each
/// page in use, which is quick only while no huge page is split.
inline std::byte* huge_page_above(const void* address) {
  return const_cast<std::byte*>(static_cast<const std::byte*>(address)) +
         -reinterpret_cast<std::uintptr_t>(address) % memory::huge_page;
}

struct Allocation {
  std::size_t bytes;
  int gpu;  ///< Whose kernels may use it, and whose memory it takes.
  CUevent_st last_kernel;
};

struct Machine {
  std::mutex mutex;
  std::vector<Card> cards = simulated_cards();
  std::deque<CUstream_st> streams;  // each card's default one first
  std::byte* memory = huge_page_above(
      mmap(nullptr, address_space, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t used = 0;  // addresses are never reused
  std::map<const void*, Allocation> allocations;

  Machine() {
    madvise(memory, address_space - weft::memory::huge_page, MADV_HUGEPAGE);
    for (int gpu = 0; gpu < std::ssize(cards); ++gpu) streams.push_back({gpu});
  }

  [[nodiscard]] Allocation* allocation_at(const void* address) {
    const auto after = allocations.upper_bound(address);
    if (after == allocations.begin()) return nullptr;
    auto& [start, allocation] = *std::prev(after);
    return address < static_cast<const std::byte*>(start) + allocation.bytes ? &allocation
                                                                             : nullptr;
  }
  void protect(int access) const {
    mprotect(memory, huge_page_above(memory + used) - memory, access);
  }

  /// Does the copies among the first `count` things that `stream` was given.
  void catch_up(CUstream_st& stream, std::uint64_t count) const {
    for (; !stream.waiting.empty() && stream.given - stream.waiting.size() < count;
         stream.waiting.pop_front()) {
      const auto [to, from, bytes] = stream.waiting.front();
      protect(PROT_READ | PROT_WRITE);
      std::memcpy(to, from, bytes);
      protect(PROT_NONE);
    }
  }
  void wait_for(CUstream_st& stream, std::uint64_t count) const {
    catch_up(stream, count);
    stream.finished = std::max(stream.finished, count);
  }

  /// Freeing cannot throw.
  void abort_if_being_copied(const void* start) const {
    for (const CUstream_st& stream : streams)
      for (const auto& [to, from, bytes] : stream.waiting)
        if (to == start || from == start) {
          std::fputs("GPU: memory was freed while a copy was using it\n", stderr);
          std::abort();
        }
  }
};

}  // namespace weft::gpu
