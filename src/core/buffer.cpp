#include "core/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "core/gpu.h"
#include "core/parallel.h"

namespace weft::memory {
namespace {

[[noreturn]] void fail_to_allocate(std::size_t count, std::size_t element_size) {
  const double bytes = static_cast<double>(count) * static_cast<double>(element_size);
  const bool large = bytes >= 1 << 30;
  fail(
      "not enough memory for another {:.1f} {}\n  Share the data among more nodes, or draw a "
      "smaller picture.",
      bytes / (1 << (large ? 30 : 20)), large ? "GiB" : "MiB");
}

}  // namespace

void check_host_has(std::size_t count, std::size_t element_size) {
  // Asking for more than the machine has would succeed, and get the process killed later.
  static const std::size_t machine_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (count > machine_bytes / element_size) fail_to_allocate(count, element_size);
}

void* allocate(bool on_gpu, std::size_t count, std::size_t element_size) {
  if (count == 0) return nullptr;
  if (!on_gpu) check_host_has(count, element_size);
  const std::size_t bytes = count * element_size;
  if (on_gpu) return gpu::allocate(bytes + buffer_padding);
  const bool large = bytes >= huge_page;
  void* data = nullptr;
  if (posix_memalign(&data, large ? huge_page : 64, bytes + buffer_padding) != 0)
    fail_to_allocate(count, element_size);
  // Huge pages make the first touch several times faster and spare rays most of their TLB misses.
  if (large) madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  return data;
}

void release(bool on_gpu, void* data) noexcept {
  if (!data) return;
  if (on_gpu)
    gpu::release(data);
  else
    std::free(data);
}

void copy(bool involves_gpu, void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  if (involves_gpu)
    gpu::copy(to, from, bytes);
  else
    std::memcpy(to, from, bytes);
}

void fill(bool on_gpu, void* to, std::uint8_t value, std::size_t bytes) {
  if (bytes == 0) return;
  if (on_gpu) return gpu::fill(to, value, bytes);
  if (bytes <= huge_page) return static_cast<void>(std::memset(to, value, bytes));
  // On threads, as new memory takes far longer to supply than to fill.
  const auto pages = static_cast<std::int64_t>((bytes + huge_page - 1) / huge_page);
  parallel_for(pages, 1, [&](std::size_t first, std::size_t end) {
    std::memset(static_cast<std::byte*>(to) + first * huge_page, value,
                std::min(end * huge_page, bytes) - first * huge_page);
  });
}

}  // namespace weft::memory
