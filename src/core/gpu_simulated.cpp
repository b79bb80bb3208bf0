// A GPU played by the CPU, for tests on machines without one. Its memory is unreadable outside
// kernels and copies, and its kernels refuse pointers to the host's, as a real one's would.

#include "core/gpu_simulated.h"

#include <sys/mman.h>

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/gpu.h"

namespace weft::gpu {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t address_space = std::size_t{1} << 40;

struct Card {
  std::mutex mutex;
  std::byte* memory = static_cast<std::byte*>(
      mmap(nullptr, address_space, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t used = 0;  // addresses are never reused
  std::map<const void*, std::size_t> allocations;

  // Every visit changes the protection of each page in use.
  Card() { madvise(memory, address_space, MADV_HUGEPAGE); }

  [[nodiscard]] bool allocated(const void* address) const {
    const auto after = allocations.upper_bound(address);
    if (after == allocations.begin()) return false;
    const auto& [start, bytes] = *std::prev(after);
    return address < static_cast<const std::byte*>(start) + bytes;
  }
};

Card& card() {
  static Card one;
  return one;
}

bool mapped(std::byte* address) {
  return msync(address - reinterpret_cast<std::uintptr_t>(address) % page, 1, MS_ASYNC) == 0;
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
  std::unique_lock lock(card().mutex);
  for (std::size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
    std::byte* word = nullptr;
    std::memcpy(&word, static_cast<const std::byte*>(arguments) + at, sizeof word);
    const bool could_be_address = reinterpret_cast<std::uintptr_t>(word) >> 46 == 1;
    if (could_be_address && !card().allocated(word) && mapped(word))
      fail("GPU: byte {} of a kernel's {} points outside the GPU's memory", at, bytes);
  }
  mprotect(card().memory, card().used, PROT_READ | PROT_WRITE);
  lock.release();
}

Visit::~Visit() {
  mprotect(card().memory, card().used, PROT_NONE);
  card().mutex.unlock();
}

std::string why_unavailable() { return ""; }
std::string select(int) { return "simulated GPU"; }
std::size_t free_bytes() { return address_space; }

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  {
    const std::lock_guard lock(card().mutex);
    memory = card().memory + card().used;
    card().used += (bytes + page - 1) / page * page;
    card().allocations[memory] = bytes;
  }
  // Fresh pages are zero, and a GPU's are not.
  fill(memory, 0xcd, bytes);
  return memory;
}

void release(void* memory) noexcept {
  const std::lock_guard lock(card().mutex);
  madvise(memory, card().allocations.extract(memory).mapped(), MADV_DONTNEED);
}

void copy(void* to, const void* from, std::size_t bytes) {
  const Visit visit(nullptr, 0);
  std::memcpy(to, from, bytes);
}

void fill(void* to, std::uint8_t value, std::size_t bytes) {
  const Visit visit(&to, sizeof to);
  std::memset(to, value, bytes);
}

void finish() {}

int current() { return 0; }
void use(int) {}
void* allocate_pinned(std::size_t bytes) { return ::operator new(bytes); }
void release_pinned(void* memory) noexcept { ::operator delete(memory); }
void* allocate_shareable(std::size_t bytes) { return allocate(bytes); }
void release_shareable(void* memory) noexcept { release(memory); }
bool reach(int) { return true; }
// Each process has a card of its own.
bool share(void*, Handle&) { return false; }
void* open(const Handle&) { return nullptr; }
void close(void*) noexcept {}

std::uint64_t exclusive_scan(std::uint32_t* values, std::size_t count) {
  return scan(values, count);
}
std::uint64_t exclusive_scan(std::uint64_t* values, std::size_t count) {
  return scan(values, count);
}

}  // namespace weft::gpu
