// GPUs played by the CPU, for tests on machines without one. Their memory is unreadable outside
// kernels and copies, and their kernels refuse pointers to the host's or to each other's.
//
// Kernels run at once, and a copy stream's copies only when something waits for them, so a missing
// wait leaves wrong bytes. A copy that could overtake a kernel is an error.

#include "core/gpu_simulated.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/gpu_backend.h"
#include "core/gpu_simulated_machine.h"

namespace weft::gpu {
namespace {

constexpr std::size_t small_page = 4096;

thread_local int current_gpu = 0;
thread_local bool has_chosen_gpu = false;

/// Never destroyed: threads and static objects may hold memory until the end.
Machine& machine() {
  static auto* const one = new Machine;
  return *one;
}

CUstream_st& stream_named(Stream stream) {
  return stream ? *stream : machine().streams[current_gpu];
}

bool mapped(std::byte* address) {
  return msync(address - reinterpret_cast<std::uintptr_t>(address) % small_page, 1, MS_ASYNC) == 0;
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
    machine().used += (bytes + small_page - 1) / small_page * small_page;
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
  // Only whole huge pages between its neighbours go back.
  const auto& all = machine().allocations;
  const auto next = all.upper_bound(memory);
  const void* const gap_end = next == all.end() ? machine().memory + machine().used : next->first;
  std::byte* const first =
      next == all.begin() ? machine().memory
                          : huge_page_above(static_cast<const std::byte*>(std::prev(next)->first) +
                                            std::prev(next)->second.bytes);
  std::byte* const end =
      huge_page_above(static_cast<const std::byte*>(gap_end) + 1) - weft::memory::huge_page;
  if (first < end) madvise(first, end - first, MADV_DONTNEED);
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
  CUstream_st& queue = stream_named(own);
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
  return_to(gpu);
}

void return_to(int gpu) noexcept {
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
  CUstream_st& queue = stream_named(stream);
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
  CUstream_st& queue = stream_named(stream);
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
  std::uint64_t& follows = stream_named(stream).follows[event->stream];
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
