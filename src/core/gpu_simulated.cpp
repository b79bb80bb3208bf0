// GPUs played by the CPU, for tests on machines without one. Their memory is unreadable outside
// kernels and copies, and their kernels refuse pointers to the host's or to each other's.
//
// Kernels run at once, and a copy stream's copies only when something waits for them, so a missing
// wait leaves wrong bytes. A copy that could overtake a kernel is an error.

#include "core/gpu_simulated.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/gpu_backend.h"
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
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t address_space = std::size_t{1} << 40;
constexpr int any_gpu = -1;

thread_local int current_gpu = 0;
thread_local bool has_chosen_gpu = false;

struct Allocation {
  std::size_t bytes;
  int gpu;  ///< Whose kernels may use it, and whose memory it takes.
  CUevent_st last_kernel;
};

struct Machine {
  std::mutex mutex;
  std::vector<Card> cards = simulated_cards();
  std::deque<CUstream_st> streams;  // each card's default one first
  std::byte* memory = static_cast<std::byte*>(
      mmap(nullptr, address_space, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t used = 0;  // addresses are never reused
  std::map<const void*, Allocation> allocations;

  Machine() {
    // Every visit changes the protection of each page in use.
    madvise(memory, address_space, MADV_HUGEPAGE);
    for (int gpu = 0; gpu < std::ssize(cards); ++gpu) streams.push_back({gpu});
  }

  [[nodiscard]] Allocation* allocation_at(const void* address) {
    const auto after = allocations.upper_bound(address);
    if (after == allocations.begin()) return nullptr;
    auto& [start, allocation] = *std::prev(after);
    return address < static_cast<const std::byte*>(start) + allocation.bytes ? &allocation
                                                                             : nullptr;
  }
  [[nodiscard]] CUstream_st& named(Stream stream) {
    return stream ? *stream : streams[current_gpu];
  }
  void protect(int access) const { mprotect(memory, used, access); }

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

/// Never destroyed: threads and static objects may hold memory until the end.
Machine& machine() {
  static auto* const one = new Machine;
  return *one;
}

bool mapped(std::byte* address) {
  return msync(address - reinterpret_cast<std::uintptr_t>(address) % page, 1, MS_ASYNC) == 0;
}

void* allocate_for(int gpu, std::size_t bytes) {
  void* memory = nullptr;
  {
    const std::lock_guard lock(machine().mutex);
    if (gpu != any_gpu) {
      if (bytes > machine().cards[gpu].free_bytes) return nullptr;
      machine().cards[gpu].free_bytes -= bytes;
    }
    memory = machine().memory + machine().used;
    machine().used += (bytes + page - 1) / page * page;
    machine().allocations[memory] = {bytes, gpu};
  }
  // Fresh pages are zero, and a GPU's are not.
  fill(memory, 0xcd, bytes);
  return memory;
}

void release_any(void* memory) noexcept {
  const std::lock_guard lock(machine().mutex);
  machine().abort_if_being_copied(memory);
  const Allocation freed = machine().allocations.extract(memory).mapped();
  if (freed.gpu != any_gpu) machine().cards[freed.gpu].free_bytes += freed.bytes;
  madvise(memory, freed.bytes, MADV_DONTNEED);
}

template <class Count>
std::uint64_t scan(Count* values, std::size_t count) {
  const Visit visit(&values, sizeof values);
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += std::exchange(values[i], static_cast<Count>(sum));
  return sum;
}

}  // namespace

Visit::Visit(const void* arguments, std::size_t bytes) {
  Stream own = stream();
  std::unique_lock lock(machine().mutex);
  CUstream_st& queue = machine().named(own);
  ++queue.given;
  for (std::size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
    std::byte* word = nullptr;
    std::memcpy(&word, static_cast<const std::byte*>(arguments) + at, sizeof word);
    if (reinterpret_cast<std::uintptr_t>(word) >> 46 != 1) continue;
    Allocation* const allocation = machine().allocation_at(word);
    if (allocation ? allocation->gpu != any_gpu && allocation->gpu != current_gpu : mapped(word))
      fail("GPU: byte {} of a kernel's {} points outside the GPU's memory", at, bytes);
    if (allocation) allocation->last_kernel = {current_gpu, &queue, queue.given};
  }
  machine().protect(PROT_READ | PROT_WRITE);
  lock.release();
}

Visit::~Visit() {
  machine().protect(PROT_NONE);
  machine().mutex.unlock();
}

std::string why_unavailable() {
  return machine().cards.empty() ? "no CUDA-capable device is detected" : "";
}

std::vector<Card> visible_cards() {
  const std::lock_guard lock(machine().mutex);
  return machine().cards;
}

std::string select(int slot) {
  if (machine().cards.empty()) fail("GPU: {}", why_unavailable());
  use(slot % static_cast<int>(machine().cards.size()));
  return machine().cards[current_gpu].name;
}

int current() { return current_gpu; }

void use(int gpu) {
  if (gpu < 0 || gpu >= std::ssize(machine().cards)) fail("GPU: invalid device ordinal");
  current_gpu = gpu;
  has_chosen_gpu = true;
}

std::size_t free_bytes() { return visible_cards()[current_gpu].free_bytes; }

void copy(void* to, const void* from, std::size_t bytes) {
  {
    const Visit visit(nullptr, 0);
    std::memcpy(to, from, bytes);
  }
  finish();
}

void fill(void* to, std::uint8_t value, std::size_t bytes) {
  const Visit visit(&to, sizeof to);
  std::memset(to, value, bytes);
}

void finish() { backend::drain(stream()); }

void* allocate_pinned(std::size_t bytes) { return std::memset(::operator new(bytes), 0xcd, bytes); }

void release_pinned(void* memory) noexcept {
  const std::lock_guard lock(machine().mutex);
  machine().abort_if_being_copied(memory);
  ::operator delete(memory);
}

void* allocate_shareable(std::size_t bytes) { return allocate_for(any_gpu, bytes); }
void release_shareable(void* memory) noexcept { release_any(memory); }
bool reach(int) { return true; }
// Each process has cards of its own.
bool share(void*, Handle&) { return false; }
void* open(const Handle&) { return nullptr; }
void close(void*) noexcept {}

std::uint64_t exclusive_scan(std::uint32_t* values, std::size_t count) {
  return scan(values, count);
}
std::uint64_t exclusive_scan(std::uint64_t* values, std::size_t count) {
  return scan(values, count);
}

namespace backend {

std::optional<int> in_use() noexcept {
  return has_chosen_gpu ? std::optional(current_gpu) : std::nullopt;
}

Stream new_stream() {
  const std::lock_guard lock(machine().mutex);
  return &machine().streams.emplace_back(CUstream_st{current_gpu});
}
Stream new_copy_stream() { return new_stream(); }

void drain(Stream stream) noexcept {
  const std::lock_guard lock(machine().mutex);
  CUstream_st& queue = machine().named(stream);
  machine().wait_for(queue, queue.given);
}

void* allocate(Stream, std::size_t bytes) { return allocate_for(current_gpu, bytes); }
void release(Stream, void* memory) noexcept { release_any(memory); }
void trim(int) noexcept {}
void* allocate_mapped(std::size_t bytes) { return allocate_for(any_gpu, bytes); }
void release_mapped(void* memory) noexcept { release_any(memory); }

Event new_event() { return new CUevent_st{current_gpu}; }
void delete_event(Event event) noexcept { delete event; }

void record(Event event, Stream stream) {
  const std::lock_guard lock(machine().mutex);
  CUstream_st& queue = machine().named(stream);
  if (queue.gpu != event->gpu) fail("GPU: an event was recorded on another GPU's stream");
  *event = {queue.gpu, &queue, queue.given};
}

void await(Event event) {
  const std::lock_guard lock(machine().mutex);
  if (event->stream) machine().wait_for(*event->stream, event->given);
}

void hold_back(Stream stream, Event event) {
  const std::lock_guard lock(machine().mutex);
  if (!event->stream) return;
  machine().catch_up(*event->stream, event->given);
  std::uint64_t& follows = machine().named(stream).follows[event->stream];
  follows = std::max(follows, event->given);
}

void start_copy(Stream stream, void* to, const void* from, std::size_t bytes) {
  const std::lock_guard lock(machine().mutex);
  for (const void* end : {static_cast<const void*>(to), from}) {
    const Allocation* const allocation = machine().allocation_at(end);
    if (!allocation) continue;
    const CUevent_st& kernel = allocation->last_kernel;
    if (kernel.given > std::max(kernel.stream->finished, stream->follows[kernel.stream]))
      fail("GPU: a copy may overtake a kernel that uses the same memory");
  }
  stream->waiting.push_back({to, from, bytes});
  ++stream->given;
}

}  // namespace backend
}  // namespace weft::gpu
